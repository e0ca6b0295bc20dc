function W = adjoin_cholesky_adjoint(R, W)
%ADJOIN_CHOLESKY_ADJOINT The adjoint of A from the adjoint W of R = chol(A).
%   It undoes the factorisation by blocks of rows, last first, which takes a sixth of the operations of the
%   formula for the whole matrix.
n = size(R, 1);
R = conj(R);
for last = n:-64:1
  block = max(last - 63, 1):last;
  D = R(block, block);
  own = W(block, block);
  if last < n
    rest = last + 1:n;
    C = R(block, rest);
    side = D \ (W(block, rest) - C * W(rest, rest));
    own = own - C * side';
    W(block, rest) = side;
    W(rest, block) = side';
  end
  M = (triu(own) * D') .* (triu(ones(size(D))) - eye(size(D)) / 2);
  W(block, block) = D \ (M + M') / D';
end
W = triu(W) - diag(diag(W)) / 2;
end
