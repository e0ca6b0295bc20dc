function d = adjoin_wide_cat(sz, dim, varargin)
%ADJOIN_WIDE_CAT Wide arrays joined along DIM to the size SZ. Those without elements are passed over.
d = reshape(cat(dim, varargin{~cellfun('isempty', varargin)}), sz);
end
