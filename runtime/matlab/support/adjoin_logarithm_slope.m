function L = adjoin_logarithm_slope(A, E)
%ADJOIN_LOGARITHM_SLOPE The derivative of logm at A in the direction E.
%   In a basis of eigenvectors it scales each entry by a divided difference of log. That loses digits as the
%   square of the eigenvalues' condition, so it serves only where they are well conditioned, and off the cut.
[V, D] = eig(full(A));
values = diag(D);
if ishermitian(A)
  [inverse, is_regular] = deal(V', true);
else
  [inverse, is_regular] = adjoin_inverse(V);
end
is_near_cut = real(values) <= 0 & abs(imag(values)) <= 1e-3 * abs(values);
if ~is_regular || any(is_near_cut) || ~(max(sum(abs(inverse) .^ 2, 2)) < eps(class(A)) ^ -0.3)
  L = adjoin_logarithm_by_roots(A, E);
  return
end
L = V * (divided_differences(values) .* (inverse * E * V)) * inverse;
if isreal(A) && isreal(E)
  L = real(L);
end
end

function F = divided_differences(values)
gaps = values - values.';
logarithms = log(values);
changes = logarithms - logarithms.';
% That cancels between neighbours, unless the cut parts them.
ratios = gaps ./ (values + values.');
is_close = abs(ratios) < 0.01 & abs(changes) < 1;
F = changes ./ gaps;
squares = ratios(is_close) .^ 2;
[i, j] = find(is_close);
F(is_close) = 2 * (1 + squares .* (1 / 3 + squares .* (1 / 5 + squares / 7))) ./ (values(i) + values(j));
end
