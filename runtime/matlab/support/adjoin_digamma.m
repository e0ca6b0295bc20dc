function y = adjoin_digamma(x, order)
%ADJOIN_DIGAMMA The function PSI, or its derivative of the given ORDER, for any real X.
if nargin < 2
  order = 0;
end
x = full(x);
y = NaN(size(x));
is_negative = x < 0 & x ~= round(x);
is_usual = x > 0;
if order == 0
  % Octave's psi takes time in proportion to a whole argument.
  is_large = x > 100;
  is_usual = is_usual & ~is_large;
  r = 1 ./ x(is_large) .^ 2;
  y(is_large) = log(x(is_large)) - 0.5 ./ x(is_large) - r .* (1 / 12 - r .* (1 / 120 - r / 252));
  y(is_usual) = psi(x(is_usual));
else
  y(is_usual) = psi(order, x(is_usual));
end
if any(is_negative(:))
  % Reflection. Each derivative of the cotangent is a polynomial in it.
  slope = [1, 0];
  for k = 1:order
    slope = -pi * conv([1, 0, 1], polyder(slope));
  end
  x = x(is_negative);
  y(is_negative) = (-1) ^ order * adjoin_digamma(1 - x, order) - pi * polyval(slope, cot(pi * x));
end
end
