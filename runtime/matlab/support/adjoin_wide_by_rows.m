function d = adjoin_wide_by_rows(operator, d, B)
%ADJOIN_WIDE_BY_ROWS G * B or G / B for each direction G of the wide array D, by one call of OPERATOR.
[count, rows, columns] = size(d);
if isscalar(B)
  d = operator(d, full(B));
elseif rows * columns == 1 && strcmp(func2str(operator), 'mtimes')
  d = d .* reshape(full(B), [1, size(B)]);
else
  stacked = full(operator(reshape(d, count * rows, columns), B));
  d = reshape(stacked, count, rows, size(stacked, 2));
end
end
