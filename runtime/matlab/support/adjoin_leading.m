function dim = adjoin_leading(x)
%ADJOIN_LEADING The dimension that a reduction works along by default: the first whose extent is not 1.
dim = find([size(x) ~= 1, true], 1);
if dim > ndims(x)
  dim = 1;
end
end
