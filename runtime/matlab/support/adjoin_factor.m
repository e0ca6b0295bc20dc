function a = adjoin_factor(w, other, is_scalar, is_left)
%ADJOIN_FACTOR The adjoint of a factor of a product *, where only the run can tell whether it is a scalar.
if is_scalar
  a = sum(w(:) .* other(:));
elseif is_left
  a = w * other.';
else
  a = other.' * w;
end
end
