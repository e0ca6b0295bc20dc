function slope = adjoin_gamma_shape_slope(x, a)
%ADJOIN_GAMMA_SHAPE_SLOPE The derivative of gammainc(x, a) in a.
%   Below x = a + 1 it is that of the power series, and above it that of Legendre's continued fraction.
slope = zeros(size(x + a));
x = x + slope;
a = a + slope;
slope(isnan(x + a) | x < 0) = NaN;
is_near = x > 0 & x < a + 1;
is_far = x >= a + 1 & x < Inf;
if any(is_near(:))
  t = x(is_near);
  s = a(is_near);
  term = exp(s .* log(t) - t - gammaln(s + 1));
  rate = log(t) - adjoin_digamma(s + 1);
  total = term .* rate;
  for k = 1:40 + ceil(10 * sqrt(max(s)))
    term = term .* t ./ (s + k);
    rate = rate - 1 ./ (s + k);
    total = total + term .* rate;
  end
  slope(is_near) = total;
end
if any(is_far(:))
  t = x(is_far);
  s = a(is_far);
  tail = zeros(size(t));
  d_tail = tail;
  for k = 100 + ceil(5 * sqrt(max(s))):-1:1
    divisor = t - s + (2 * k + 1) + tail;
    tail = k * (s - k) ./ divisor;
    d_tail = (k - tail .* (d_tail - 1)) ./ divisor;
  end
  divisor = t - s + 1 + tail;
  upper = exp(s .* log(t) - t - gammaln(s + 1)) ./ divisor;
  slope(is_far) = -upper .* (1 + s .* (log(t) - adjoin_digamma(s + 1) - (d_tail - 1) ./ divisor));
end
end
