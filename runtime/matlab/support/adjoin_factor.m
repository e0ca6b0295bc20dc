function a = adjoin_factor(w, other, is_scalar, is_left, is_sparse)
%ADJOIN_FACTOR The adjoint of a factor of a product *, where only the run can tell whether it is a scalar,
%   or sparse.
if is_scalar && issparse(other)
  a = full(sum(sum(w .* other)));
elseif is_scalar
  a = sum(w(:) .* other(:));
elseif is_sparse && is_left
  a = adjoin_outer_product(w, other);
elseif is_sparse
  a = adjoin_outer_product(other.', w.');
elseif is_left
  a = w * other.';
else
  a = other.' * w;
end
end
