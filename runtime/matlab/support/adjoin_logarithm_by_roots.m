function E = adjoin_logarithm_by_roots(A, E)
%ADJOIN_LOGARITHM_BY_ROOTS The derivative of logm at any A in the direction E.
%   Square roots bring A near I. There log(I + X) is the integral of X / (I + t * X) from 0 to 1, which
%   Gauss's rule of 16 points gives to rounding.
I = eye(size(A));
scale = 2 ^ round(log2(norm(A, 1) / norm(inv(A), 1)) / 2);
A = A / scale;
E = E / scale;
count = 0;
while norm(A - I, 1) > 0.65 && count < 100
  A = sqrtm(A);
  E = 2 * sylvester(A, A, E);
  count = count + 1;
end
k = 1:15;
[V, D] = eig(diag(k ./ sqrt(4 * k .^ 2 - 1), 1) + diag(k ./ sqrt(4 * k .^ 2 - 1), -1));
total = zeros(size(A));
for k = 1:16
  Y = inv(I + (1 + D(k, k)) / 2 * (A - I));
  total = total + V(1, k) ^ 2 * (Y * E * Y);
end
E = total;
end
