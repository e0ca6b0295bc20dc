function [shift, count, scales, volume] = adjoin_regulariser(A)
%ADJOIN_REGULARISER A shift of rank count - 1 that makes A ./ scales well conditioned.
%   The scales are powers of 2 for the rows times such for the columns, and
%   det(A) = volume * det(A ./ scales).
of_rows = 2 .^ nextpow2(max(abs(A), [], 2));
of_columns = 2 .^ nextpow2(max(abs(A ./ of_rows), [], 1));
scales = of_rows * of_columns;
volume = prod(of_rows .* of_columns.');
shift = 0;
count = 1;
if all(isfinite(A(:)))
  [U, S, V] = svd(A ./ scales);
  is_small = diag(S) < 1e-4;
  shift = U(:, is_small) * V(:, is_small)';
  count = nnz(is_small) + 1;
end
end
