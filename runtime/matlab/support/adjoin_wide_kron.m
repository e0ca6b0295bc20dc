function d = adjoin_wide_kron(A, B)
%ADJOIN_WIDE_KRON kron for each direction of two wide arrays, of which either may have just one for all.
[left, m, n] = size(A);
[right, r, c] = size(B);
d = reshape(reshape(A, left, 1, m, 1, n) .* reshape(B, right, r, 1, c), max(left, right), m * r, n * c);
end
