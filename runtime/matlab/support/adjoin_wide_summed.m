function d = adjoin_wide_summed(sum_of, d, varargin)
%ADJOIN_WIDE_SUMMED SUM_OF(G, VARARGIN{:}), which is sum or cumsum, for each direction G of the wide array D.
if isempty(d) || (nargin > 2 && ~(isnumeric(varargin{1}) && isscalar(varargin{1})))
  each = cellfun(@(one) sum_of(one, varargin{:}), adjoin_wide_split(d, size(d, 1)), 'UniformOutput', false);
  d = adjoin_wide_joined(each, each{1});
elseif nargin > 2
  d = sum_of(d, varargin{1} + 1);
else
  extents = size(d);
  leading = [find(extents(2:end) ~= 1, 1), 1];
  d = sum_of(d, leading(1) + 1);
end
end
