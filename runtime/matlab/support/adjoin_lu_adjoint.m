function W = adjoin_lu_adjoint(L, U, W)
%ADJOIN_LU_ADJOINT The transpose of ADJOIN_LU_TANGENT.
%   It undoes the factorisation by blocks, last first, in a third of the operations of the whole formula.
[m, n] = size(W);
for last = min(m, n):-64:1
  block = max(last - 63, 1):last;
  below = last + 1:m;
  right = last + 1:n;
  own_L = L(block, block).';
  own_U = U(block, block).';
  column = L(below, block).';
  row = U(block, right).';
  rest = W(below, right);
  side = own_L \ (W(block, right) - column * rest);
  of_L = tril(W(block, block) - side * row, -1);
  W(block, right) = side;
  of_U = W(block, block);
  if last < m
    side = (W(below, block) - rest * row) / own_U;
    of_U = of_U - column * side;
    W(below, block) = side;
  end
  of_U = triu(of_U);
  T = tril(own_L * of_L - of_U * own_U, -1);
  own_U(end, end) = own_U(end, end) + (own_U(end, end) == 0);
  W(block, block) = own_L \ (of_U + T / own_U);
end
end
