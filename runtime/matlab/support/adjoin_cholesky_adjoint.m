function A = adjoin_cholesky_adjoint(R, W)
%ADJOIN_CHOLESKY_ADJOINT The adjoint of A from the adjoint W of R = chol(A).
%   It undoes the factorisation by blocks of rows, last first, which takes a sixth of the operations of the
%   formula for the whole matrix. Each block copies all that follows it, so there are at most 16.
n = size(R, 1);
R = conj(R);
A = zeros(n);
width = max(64, ceil(n / 16));
for last = n:-width:1
  block = max(last - width + 1, 1):last;
  D = R(block, block);
  inverse = inv(D);
  own = W(block, block);
  if last < n
    rest = last + 1:n;
    C = R(block, rest);
    side = inverse * (W(block, rest) - C * A(rest, rest));
    own = own - C * side';
    A(block, rest) = side;
    A(rest, block) = side';
  end
  M = triu(triu(own) * D');
  A(block, block) = inverse * (M + M' - diag(real(diag(M)))) * inverse';
end
A = triu(A);
A(1:n + 1:end) = diag(A) / 2;
end
