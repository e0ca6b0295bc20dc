function X = adjoin_signals(x, dim)
%ADJOIN_SIGNALS The lines of x along a dimension, as the columns of a matrix.
if dim > 1 && numel(x) > size(x, dim)
  X = reshape(permute(x, [dim, 1:dim - 1, dim + 1:ndims(x)]), size(x, dim), []);
else
  X = reshape(x, size(x, dim), []);
end
end
