function X = adjoin_tridiagonal(below, middle, above, B)
%ADJOIN_TRIDIAGONAL Solves the system whose three diagonals are these columns.
n = numel(middle);
X = full(sparse([2:n, 1:n, 1:n - 1], [1:n - 1, 1:n, 2:n], double([below; middle; above])) \ double(B));
end
