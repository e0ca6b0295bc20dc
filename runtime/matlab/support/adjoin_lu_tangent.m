function dY = adjoin_lu_tangent(L, U, dA)
%ADJOIN_LU_TANGENT The tangents of the factors of A = L * U: L's below the diagonal, and U's in the rest.
[m, n] = size(dA);
k = min(m, n);
% The last pivot, which is zero if A is singular, divides nothing that is kept.
pivots = U(:, 1:k) + diag((1:k).' == k & diag(U(:, 1:k)) == 0);
G = L(1:k, :) \ dA(1:k, :);
T = tril(G(:, 1:k) / pivots, -1);
dU = triu(G - T * U);
dY = dU + [L(1:k, :) * T, zeros(k, n - k)];
if m > n
  dY = [dY; (dA(k + 1:m, :) - L(k + 1:m, :) * dU) / U];
end
end
