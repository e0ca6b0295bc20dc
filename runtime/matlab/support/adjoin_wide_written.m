function d = adjoin_wide_written(d, part, v, count, varargin)
%ADJOIN_WIDE_WRITTEN The wide derivative D after a store of PART at the subscripts VARARGIN, which has left V.
each = adjoin_wide_split(d, count);
parts = adjoin_wide_split(part, count);
for k = 1:count
  each{k}(varargin{:}) = parts{k};
end
d = adjoin_wide_joined(each, v);
end
