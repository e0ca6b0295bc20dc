% The elementary functions that are not in the compiler's own table.

function y = adjoin_sloped(y, x, slope)
% y, with that slope in x. An infinite slope does not spoil a derivative of zero.
y = linear(y, x, @(d) expanded(masked(d .* slope, d), y), @(w) reduced(masked(w .* slope, w), x));
end

function y = adjoin_sloped_twice(y, a, in_a, b, in_b)
y = linear(y, a, @(d) expanded(masked(d .* in_a, d), y), @(w) reduced(masked(w .* in_a, w), a), ...
           b, @(d) expanded(masked(d .* in_b, d), y), @(w) reduced(masked(w .* in_b, w), b));
end

function y = adjoin_on_nonzeros(f, slope_at_zero, x, varargin)
% For a function that keeps 0, whose slope is a full matrix even where x is sparse. The compiler calls this
% with [] for a slope that does not exist.
if issparse(x) && adjoin_is_first_order(fixed(x))
  if isempty(slope_at_zero)
    slope_at_zero = like(adjoin_undefined(0, nnz(x) < numel(x), true), 0);
  end
  [i, j, values] = find(x);
  values = like(values(:), i(:));
  excess = sparse(i, j, f(values, varargin{:}) - slope_at_zero * values, size(x, 1), size(x, 2));
  y = joined(f(fixed(x), varargin{:}), slope_at_zero * x + like(excess, x));
else
  y = f(x, varargin{:});
end
end

function is = adjoin_is_first_order(x)
is = false;
end

function y = sign(x)
[x, dx] = parted(x);
y = sign(x);
if ~surely(isreal(x))
  y = joined(y, 1i * y .* imag(dx .* ((x ~= 0) ./ (x + (x == 0)))));
end
end

function y = angle(x)
[x, dx] = parted(x);
y = angle(x);
if ~surely(isreal(x))
  y = joined(y, imag(dx .* ((x ~= 0) ./ (x + (x == 0)))));
end
end

function y = arg(x)
y = angle(x);
end

function y = unwrap(x, varargin)
given = fixed(varargin);
y = joined(unwrap(fixed(x), given{:}), x);
end

function y = hypot(a, b, varargin)
[a, da] = parted(a);
[b, db] = parted(b);
y = hypot(a, b);
divisor = y + (y == 0);
y = joined(y, real(conj(a) ./ divisor .* da + conj(b) ./ divisor .* db));
if nargin > 2
  y = hypot(y, varargin{:});
end
end

function y = nthroot(x, n)
[x, dx] = parted(x);
[n, dn] = parted(n);
y = nthroot(x, n);
y = adjoin_sloped_twice(y, dx, abs(y) .^ (1 - n) ./ n, dn, -y .* log(abs(x) + (x == 0)) ./ n .^ 2);
end

function y = realsqrt(x)
y = joined(realsqrt(fixed(x)), sqrt(x));
end

function y = realpow(x, p)
y = joined(realpow(fixed(x), fixed(p)), x .^ p);
end

function y = pow2(x, e)
if nargin < 2
  y = 2 .^ x;
elseif pow2(1, 0.5) > 1
  % Only some interpreters truncate the exponent.
  y = x .* 2 .^ e;
else
  y = x .* 2 .^ fix(e);
end
end

function [fraction, exponent] = log2(x)
% With one result it is in the table.
[fraction, exponent] = log2(fixed(x));
fraction = joined(fraction, x ./ 2 .^ exponent);
end

function y = deg2rad(x)
y = x * (pi / 180);
end

function y = rad2deg(x)
y = x * (180 / pi);
end

function y = atan2d(a, b)
y = 180 / pi * atan2(a, b);
end

function y = sinc(x)
[x, dx] = parted(x);
y = like(sinc(x), x);
is_small = abs(x) < 0.03;
slope = (cos(pi * x) - y) ./ (x + is_small);
if any(is_small(:))
  % The difference cancels near 0.
  t = pi * x(is_small);
  slope(is_small) = pi * t .* adjoin_horner([-1 / 3991680, 1 / 45360, -1 / 840, 1 / 30, -1 / 3], t .^ 2);
end
y = joined(y, like(slope, x) .* dx);
end

function [theta, rho, z] = cart2pol(x, y, z)
if nargin < 2
  unsupported('with its coordinates in one matrix', 'pass each coordinate separately');
end
theta = atan2(y, x);
rho = hypot(x, y);
if nargin > 2
  theta = theta + zeros(size(z));
  rho = rho + zeros(size(z));
  z = z + zeros(size(rho));
end
end

function [x, y, z] = pol2cart(theta, rho, z)
if nargin < 2
  unsupported('with its coordinates in one matrix', 'pass each coordinate separately');
end
if nargin > 2
  rho = rho + zeros(size(z));
  z = z + zeros(size(rho)) + zeros(size(theta));
end
x = rho .* cos(theta);
y = rho .* sin(theta);
end

function [azimuth, elevation, r] = cart2sph(x, y, z)
if nargin < 3
  unsupported('with its coordinates in one matrix', 'pass each coordinate separately');
end
rho = hypot(x, y);
azimuth = atan2(y, x) + zeros(size(z));
elevation = atan2(z, rho);
r = hypot(rho, z);
end

function [x, y, z] = sph2cart(azimuth, elevation, r)
if nargin < 3
  unsupported('with its coordinates in one matrix', 'pass each coordinate separately');
end
rho = r .* cos(elevation);
x = rho .* cos(azimuth);
y = rho .* sin(azimuth);
z = r .* sin(elevation) + zeros(size(azimuth));
end

function y = reallog(x)
[x, dx] = parted(x);
y = reallog(x);
y = adjoin_sloped(y, dx, 1 ./ x);
end

function y = sec(x)
[x, dx] = parted(x);
y = sec(x);
y = adjoin_sloped(y, dx, y .* tan(x));
end

function y = csc(x)
[x, dx] = parted(x);
y = csc(x);
y = adjoin_sloped(y, dx, -y ./ tan(x));
end

function y = cot(x)
[x, dx] = parted(x);
y = cot(x);
y = adjoin_sloped(y, dx, -1 - y .^ 2);
end

function y = sech(x)
[x, dx] = parted(x);
y = sech(x);
y = adjoin_sloped(y, dx, -y .* tanh(x));
end

function y = csch(x)
[x, dx] = parted(x);
y = csch(x);
y = adjoin_sloped(y, dx, -y ./ tanh(x));
end

function y = coth(x)
[x, dx] = parted(x);
y = coth(x);
y = adjoin_sloped(y, dx, -1 ./ sinh(x) .^ 2);
end

function y = acot(x)
[x, dx] = parted(x);
y = acot(x);
y = adjoin_sloped(y, dx, -1 ./ (1 + x .^ 2));
end

function y = acoth(x)
[x, dx] = parted(x);
y = acoth(x);
y = adjoin_sloped(y, dx, 1 ./ (1 - x .^ 2));
end

function y = asec(x)
y = acos(1 ./ x);
end

function y = acsc(x)
y = asin(1 ./ x);
end

function y = asech(x)
y = acosh(1 ./ x);
end

function y = acsch(x)
y = asinh(1 ./ x);
end

function y = sinpi(x)
[x, dx] = parted(x);
y = sinpi(x);
y = adjoin_sloped(y, dx, pi * cos(pi * x));
end

function y = cospi(x)
[x, dx] = parted(x);
y = cospi(x);
y = adjoin_sloped(y, dx, -pi * sin(pi * x));
end

function y = sind(x)
[x, dx] = parted(x);
y = sind(x);
y = adjoin_sloped(y, dx, pi / 180 * cos(pi / 180 * x));
end

function y = cosd(x)
[x, dx] = parted(x);
y = cosd(x);
y = adjoin_sloped(y, dx, -pi / 180 * sin(pi / 180 * x));
end

function y = tand(x)
[x, dx] = parted(x);
y = tand(x);
y = adjoin_sloped(y, dx, pi / 180 * (1 + y .^ 2));
end

function y = secd(x)
[x, dx] = parted(x);
y = secd(x);
y = adjoin_sloped(y, dx, pi / 180 * y .* tan(pi / 180 * x));
end

function y = cscd(x)
[x, dx] = parted(x);
y = cscd(x);
y = adjoin_sloped(y, dx, -pi / 180 * y ./ tan(pi / 180 * x));
end

function y = cotd(x)
[x, dx] = parted(x);
y = cotd(x);
y = adjoin_sloped(y, dx, -pi / 180 * (1 + y .^ 2));
end

function y = asind(x)
y = asin(x) * 180 / pi;
end

function y = acosd(x)
y = acos(x) * 180 / pi;
end

function y = atand(x)
y = atan(x) * 180 / pi;
end

function y = asecd(x)
y = asec(x) * 180 / pi;
end

function y = acscd(x)
y = acsc(x) * 180 / pi;
end

function y = acotd(x)
y = acot(x) * 180 / pi;
end
