function [in_a, in_b] = adjoin_beta_shape_slopes(x, a, b)
%ADJOIN_BETA_SHAPE_SLOPES The derivatives of betainc(x, a, b) in a and b, from its continued fraction.
zero = zeros(size(x + a + b));
is_inside = x + zero ~= 0 & x + zero ~= 1;
x = x + ~is_inside .* (0.5 - x);
% The fraction converges quickly below the mean. Above it, the other tail's does.
swaps = x > (a + 1) ./ (a + b + 2);
t = swaps .* (1 - x) + ~swaps .* x;
p = swaps .* b + ~swaps .* a;
q = swaps .* a + ~swaps .* b;
F = zero + 1;
F_p = zero;
F_q = zero;
for k = 30 + ceil(3 * sqrt(max([p(:); q(:); 0]))):-1:0
  scale = (k + 1) * t ./ ((p + 2 * k + 1) .* (p + 2 * k + 2) .* F);
  ratio = scale .* (q - k - 1);
  F_p = -ratio .* (1 ./ (p + 2 * k + 1) + 1 ./ (p + 2 * k + 2) + F_p ./ F);
  F_q = scale - ratio .* F_q ./ F;
  F = 1 + ratio;
  ratio = -(p + k) .* (p + q + k) .* t ./ ((p + 2 * k) .* (p + 2 * k + 1) .* F);
  F_p = ratio .* (1 ./ (p + k) + 1 ./ (p + q + k) - 1 ./ (p + 2 * k) - 1 ./ (p + 2 * k + 1) - F_p ./ F);
  F_q = ratio .* (1 ./ (p + q + k) - F_q ./ F);
  F = 1 + ratio;
end
tail = is_inside .* exp(p .* log(t) + q .* log1p(-t) + gammaln(p + q) - gammaln(p + 1) - gammaln(q)) ./ F;
in_p = tail .* (log(t) + adjoin_digamma(p + q) - adjoin_digamma(p + 1) - F_p ./ F);
in_q = tail .* (log1p(-t) + adjoin_digamma(p + q) - adjoin_digamma(q) - F_q ./ F);
in_a = ~swaps .* in_p - swaps .* in_q;
in_b = ~swaps .* in_q - swaps .* in_p;
end
