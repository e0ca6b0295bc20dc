function sums = adjoin_sums(varargin)
%ADJOIN_SUMS The second result of ADJOIN_GATHER, for use in an expression.
[~, sums] = adjoin_gather(varargin{:});
end
