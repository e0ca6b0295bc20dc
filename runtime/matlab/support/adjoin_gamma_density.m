function y = adjoin_gamma_density(x, a)
%ADJOIN_GAMMA_DENSITY The derivative of gammainc(x, a) in x.
is_infinite = x == Inf;
x(is_infinite) = 1;
y = exp((a - 1) .* log(x + (x == 0 & a == 1)) - x - gammaln(a)) .* ~is_infinite;
end
