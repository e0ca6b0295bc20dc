function a = adjoin_outer_product(U, V)
%ADJOIN_OUTER_PRODUCT U * V.' as the adjoint of a sparse matrix: an ADJOIN_OUTER, if that is much smaller.
[m, count] = size(U);
n = size(V, 1);
if m * n > 65536 && 8 * count < min(m, n) && ~(issparse(U) && issparse(V)) && ~isobject(U) && ~isobject(V)
  a = adjoin_outer(U, V);
else
  a = U * V.';
end
end
