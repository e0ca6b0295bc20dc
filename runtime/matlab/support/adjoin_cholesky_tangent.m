function dR = adjoin_cholesky_tangent(R, dA)
%ADJOIN_CHOLESKY_TANGENT The tangent of R = chol(A), which reads the upper triangle of A alone.
half = triu(ones(size(R))) - eye(size(R)) / 2;
dA = half .* dA;
dR = (half .* (R' \ (dA + dA') / R)) * R;
end
