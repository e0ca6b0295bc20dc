function a = adjoin_kron_factor(w, other, sz, is_left)
%ADJOIN_KRON_FACTOR The adjoint of X, of size SZ, in KRON(X, OTHER) or KRON(OTHER, X), from a sparse W.
[outer, inner] = deal(size(other), sz);
if is_left
  [outer, inner] = deal(inner, outer);
end
U = [];
if isobject(w)
  [U, V, w] = factors(w);
end
[i, j, values] = find(w);
[inner_i, outer_i] = ind2sub([inner(1), outer(1)], i(:));
[inner_j, outer_j] = ind2sub([inner(2), outer(2)], j(:));
if is_left
  [i, j, at] = deal(outer_i, outer_j, inner_i + inner(1) * (inner_j - 1));
else
  [i, j, at] = deal(inner_i, inner_j, outer_i + outer(1) * (outer_j - 1));
end
a = sparse(i, j, double(values(:)) .* reshape(full(double(other(at))), [], 1), sz(1), sz(2));
other = double(other);
for k = 1:size(U, 2)
  left = reshape(U(:, k), inner(1), outer(1));
  right = reshape(V(:, k), inner(2), outer(2));
  if is_left
    a = a + adjoin_outer_product(left.', (other * right).');
  else
    a = a + adjoin_outer_product(left * other, right);
  end
end
end
