function d = adjoin_wide_by_columns(operator, A, d)
%ADJOIN_WIDE_BY_COLUMNS A * G or A \ G for each direction G of the wide array D, by one call of OPERATOR.
[count, rows, columns] = size(d);
if isscalar(A)
  d = operator(full(A), d);
elseif rows * columns == 1 && strcmp(func2str(operator), 'mtimes')
  d = d .* reshape(full(A), [1, size(A)]);
elseif columns == 1
  d = full(operator(A, d.')).';
else
  sides = full(operator(A, reshape(permute(d, [2, 3, 1]), rows, columns * count)));
  d = permute(reshape(sides, size(sides, 1), columns, count), [3, 1, 2]);
end
end
