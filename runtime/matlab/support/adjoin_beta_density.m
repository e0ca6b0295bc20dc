function y = adjoin_beta_density(x, a, b)
%ADJOIN_BETA_DENSITY The derivative of betainc(x, a, b) in x.
y = exp((a - 1) .* log(x + (x == 0 & a == 1)) + (b - 1) .* log1p((x == 1 & b == 1) - x) ...
        + gammaln(a + b) - gammaln(a) - gammaln(b));
end
