% Special functions.

function y = erfinv(x)
[x, dx] = parted(x);
y = erfinv(x);
y = adjoin_sloped(y, dx, sqrt(pi) / 2 * exp(y .^ 2));
end

function y = erfcinv(x)
[x, dx] = parted(x);
y = erfcinv(x);
y = adjoin_sloped(y, dx, -sqrt(pi) / 2 * exp(y .^ 2));
end

function y = erfi(x)
[x, dx] = parted(x);
y = erfi(x);
y = adjoin_sloped(y, dx, 2 / sqrt(pi) * exp(x .^ 2));
end

function y = expint(x)
[x, dx] = parted(x);
y = expint(x);
y = adjoin_sloped(y, dx, -exp(-x) ./ x);
end

function y = cosint(x)
[x, dx] = parted(x);
y = cosint(x);
y = adjoin_sloped(y, dx, cos(x) ./ x);
end

function y = sinint(x)
[x, dx] = parted(x);
y = sinint(x);
y = adjoin_sloped(y, dx, sinc(x / pi));
end

function y = erfcx(x)
[x, dx] = parted(x);
y = erfcx(x);
slope = 2 * x .* y - 2 / sqrt(pi);
is_far = real(x) > 30;
if any(is_far(:))
  % The difference cancels, so this is the asymptotic series.
  t = -0.5 ./ x(is_far) .^ 2;
  slope(is_far) = 2 / sqrt(pi) * adjoin_horner([135135, 10395, 945, 105, 15, 3, 1, 0], t);
end
y = adjoin_sloped(y, dx, like(slope, x));
end

function y = dawson(x)
[x, dx] = parted(x);
y = like(dawson(x), x);
slope = 1 - 2 * x .* y;
is_far = abs(real(x)) > 30 + abs(imag(x));
if any(is_far(:))
  slope(is_far) = -adjoin_horner([135135, 10395, 945, 105, 15, 3, 1, 0], 0.5 ./ x(is_far) .^ 2);
end
y = adjoin_sloped(y, dx, like(slope, x));
end

function y = psi(k, x)
if nargin < 2
  x = k;
  k = 0;
end
[x, dx] = parted(x);
y = like(psi(fixed(k), x), x);
if varies(k)
  y = unsupported('in its order', 'keep the order constant', y);
elseif isreal(x)
  y = adjoin_sloped(y, dx, adjoin_digamma(x, k + 1));
else
  y = unsupported('of a complex argument', 'give its tangent in a %ADiMat BMFUNC directive', y);
end
end

function y = beta(a, b)
[a, da] = parted(a);
[b, db] = parted(b);
y = beta(a, b);
both = adjoin_digamma(a + b);
y = adjoin_sloped_twice(y, da, y .* (adjoin_digamma(a) - both), db, y .* (adjoin_digamma(b) - both));
end

function y = betaln(a, b)
y = gammaln(a) + gammaln(b) - gammaln(a + b);
end

function y = gammainc(x, a, tail)
if nargin < 3
  tail = 'lower';
end
[x, dx] = parted(x);
[a, da] = parted(a);
y = gammainc(x, a, tail);
side = 1 - 2 * (strcmpi(tail, 'upper') || strcmpi(tail, 'scaledupper'));
if strcmpi(tail, 'lower') || strcmpi(tail, 'upper')
  y = adjoin_sloped_twice(y, dx, side * adjoin_gamma_density(x, a), ...
                          da, side * adjoin_gamma_shape_slope(x, a));
elseif varies(da)
  y = unsupported('in the shape of a scaled tail', 'use ''lower'' or ''upper''', y);
else
  y = adjoin_sloped(y, dx, y + (side - y) .* a ./ (x + (x == 0)) + (x == 0) .* (1 ./ (a + 1) - y));
end
end

function x = gammaincinv(y, a, tail)
if nargin < 3
  tail = 'lower';
end
[y, dy] = parted(y);
[a, da] = parted(a);
x = gammaincinv(y, a, tail);
density = adjoin_gamma_density(x, a);
x = adjoin_sloped_twice(x, dy, (1 - 2 * strcmpi(tail, 'upper')) ./ density, ...
                        da, -adjoin_gamma_shape_slope(x, a) ./ (density + (density == 0)));
end

function y = betainc(x, a, b, tail)
if nargin < 4
  tail = 'lower';
end
y = betainc(fixed(x), fixed(a), fixed(b), tail);
side = 1 - 2 * strcmpi(tail, 'upper');
[x, dx] = parted(x);
dy = linear(y, dx, @(d) masked(d .* adjoin_beta_density(x, a, b), d), ...
            @(w) reduced(masked(w .* adjoin_beta_density(x, a, b), w), x));
if varies(a) || varies(b)
  dy = dy + adjoin_beta_shapes(y, x, a, b);
end
y = joined(y, side * dy);
end

function x = betaincinv(y, a, b, tail)
if nargin < 4
  tail = 'lower';
end
x = betaincinv(fixed(y), fixed(a), fixed(b), tail);
change = (1 - 2 * strcmpi(tail, 'upper')) * y;
if varies(a) || varies(b)
  change = change - adjoin_beta_shapes(x, x, a, b);
end
x = adjoin_sloped(x, change, 1 ./ adjoin_beta_density(x, fixed(a), fixed(b)));
end

function y = adjoin_beta_shapes(y, x, a, b)
[in_a, in_b] = adjoin_beta_shape_slopes(x, fixed(a), fixed(b));
y = adjoin_sloped_twice(y, a, in_a, b, in_b);
end

function y = besselj(order, z, varargin)
y = adjoin_cylinder(@(nu, x) besselj(nu, x, varargin{:}), order, z, 1, -1);
if nargin > 2 && varargin{1}
  y = adjoin_rescaled(y, -sign(imag(fixed(z))) .* imag(z));
end
end

function y = bessely(order, z, varargin)
y = adjoin_cylinder(@(nu, x) bessely(nu, x, varargin{:}), order, z, 1, -1);
if nargin > 2 && varargin{1}
  y = adjoin_rescaled(y, -sign(imag(fixed(z))) .* imag(z));
end
end

function y = besseli(order, z, varargin)
y = adjoin_cylinder(@(nu, x) besseli(nu, x, varargin{:}), order, z, 1, 1);
if nargin > 2 && varargin{1}
  y = adjoin_rescaled(y, -sign(real(fixed(z))) .* real(z));
end
end

function y = besselk(order, z, varargin)
y = adjoin_cylinder(@(nu, x) besselk(nu, x, varargin{:}), order, z, -1, -1);
if nargin > 2 && varargin{1}
  y = adjoin_rescaled(y, z);
end
end

function y = besselh(order, kind, z, varargin)
if nargin < 3
  z = kind;
  kind = 1;
end
kind = fixed(kind);
y = adjoin_cylinder(@(nu, x) besselh(nu, kind, x, varargin{:}), order, z, 1, -1);
if nargin > 3 && varargin{1}
  y = adjoin_rescaled(y, (2 * kind - 3) * 1i * z);
end
end

function y = adjoin_cylinder(bessel, order, z, below, above)
% The slope is half the sum of the neighbouring orders, with these signs.
bessel = fixed(bessel);
[z, dz] = parted(z);
y = bessel(fixed(order), z);
if varies(order)
  y = unsupported('in its order', 'keep the order constant', y);
else
  y = adjoin_sloped(y, dz, (below * bessel(order - 1, z) + above * bessel(order + 1, z)) / 2);
end
end

function y = adjoin_rescaled(y, exponent)
% y holds a factor exp(exponent), whose derivative it lacks.
y = joined(y, y + fixed(y) .* exponent);
end

function y = airy(k, z, varargin)
if nargin < 2
  z = k;
  k = 0;
end
k = fixed(k);
[x, dx] = parted(z);
y = like(airy(k, x, varargin{:}), x);
if k == 0 || k == 2
  y = adjoin_sloped(y, dx, airy(k + 1, x, varargin{:}));
else
  y = adjoin_sloped(y, dx, x .* airy(k - 1, x, varargin{:}));
end
if nargin > 2 && varargin{1} && k < 2
  y = adjoin_rescaled(y, sqrt(x) .* dx);
elseif nargin > 2 && varargin{1}
  y = adjoin_rescaled(y, -sign(real(x .* sqrt(x))) .* real(sqrt(x) .* dx));
end
end

function [K, E] = ellipke(m, varargin)
[m, dm] = parted(m);
[K, E] = ellipke(m, varargin{:});
% The difference (K - E) / m cancels near 0, where its series takes over.
is_small = abs(m) < 0.01;
D = (K - E) ./ (m + is_small);
if any(is_small(:))
  n = 1:9;
  terms = pi * cumprod((1 - 0.5 ./ n) .^ 2) .* n ./ (2 * n - 1);
  D(is_small) = adjoin_horner(terms(9:-1:1), m(is_small));
end
E = adjoin_sloped(like(E, m), dm, -D / 2);
K = adjoin_sloped(like(K, m), dm, (K - D) ./ (2 - 2 * m));
end

function [sn, cn, dn] = ellipj(u, m, varargin)
[sn, cn, dn] = ellipj(fixed(u), fixed(m), varargin{:});
if ~varies(m)
  amplitude = dn .* u;
elseif isreal(u) && all(m(:) >= 0 & m(:) < 1)
  amplitude = adjoin_amplitude(u, m);
else
  amplitude = unsupported('in m, unless u is real and 0 <= m < 1', 'keep m constant', sn);
end
if varies(m)
  dn = joined(dn, -(fixed(m) .* sn .* cn .* amplitude + sn .^ 2 / 2 .* m) ./ dn);
else
  dn = joined(dn, -m .* sn .* cn .* u);
end
sine = sn;
sn = joined(sn, cn .* amplitude);
cn = joined(cn, -sine .* amplitude);
end
