function C = adjoin_cofactors(A, determinant)
%ADJOIN_COFACTORS The gradient of det(A), singular or not.
%   The cofactors of A + t * N are polynomials in t, of degree rank(N) at most. So their mean over enough
%   roots of unity is their value at 0, and so it is for derivatives of every order.
[Y, is_regular] = adjoin_inverse(A);
if is_regular
  C = determinant * Y.';
else
  [shift, count, scales, volume] = adjoin_regulariser(A);
  C = zeros(size(A));
  for k = 1:count
    shifted = A ./ scales + exp(2i * pi * k / count) * shift;
    C = C + det(shifted) * adjoin_inverse(shifted).';
  end
  C = C .* (volume / count ./ scales);
  if isreal(A)
    C = real(C);
  end
end
end
