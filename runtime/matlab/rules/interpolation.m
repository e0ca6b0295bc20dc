% Interpolation, in the knots, the values and the queries. The interpreter gives the result, and checks the
% arguments; the derivative is that of the piece that holds each query.

function result = interp1(varargin)
count = 2 + (nargin > 2 && ~ischar(varargin{3}));
y = varargin{count - 1};
q = varargin{count};
if ischar(q)
  unsupported('in the form that gives a piecewise polynomial', 'use spline, pchip or mkpp');
end
method = 'linear';
extrapolates = false;
filler = 0;
for k = (count + 1:nargin)
  option = varargin{k};
  if ~ischar(option)
    if ~isempty(option)
      filler = option;
    end
  elseif strcmpi(option, 'extrap')
    extrapolates = true;
  else
    method = lower(option);
  end
end
given = fixed(varargin);
result = interp1(given{:});
if isvector(y)
  Y = y(:);
else
  Y = reshape(y, size(y, 1), []);
end
if count == 3
  x = varargin{1}(:);
else
  x = (1:size(Y, 1)).';
end
if ~issorted(x)
  [x, order] = sort(x);
  Y = Y(order, :);
end
q = q(:);
is_linear = strcmp(method, 'linear') || strcmp(method, '*linear');
is_spline = strcmp(method, 'spline') || strcmp(method, '*spline');
is_pchip = strcmp(method, 'pchip') || strcmp(method, '*pchip') || strcmp(method, 'cubic');
if (is_spline || is_pchip) && nargin == count + 1
  % MATLAB extrapolates these unasked.
  extrapolates = ~isnan(interp1(1:4, 1:4, 5, method));
end
is_filled = ~(extrapolates | (q >= x(1) & q <= x(end))) | isnan(q);
if any(is_filled)
  q(is_filled) = x(1);
end
if is_linear
  at = like(adjoin_interval(x, q), q);
  n = numel(x);
  chords = (Y(2:n, :) - Y(1:n - 1, :)) ./ (x(2:n) - x(1:n - 1) + (x(2:n) == x(1:n - 1)));
  values = adjoin_rows(Y, at) + (q - adjoin_rows(x, at)) .* adjoin_rows(chords, at);
elseif is_spline
  values = adjoin_hermite(x, Y, adjoin_spline_slopes(x, Y), q);
elseif is_pchip
  if strcmp(method, 'cubic') && interp1(1:4, [0 0 1 0], 1.5, 'cubic') ~= 0
    unsupported('by cubic convolution', 'use ''pchip'' or ''spline''');
  end
  values = adjoin_hermite(x, Y, adjoin_pchip_slopes(x, Y), q);
elseif strcmp(method, 'nearest') || strcmp(method, 'previous') || strcmp(method, 'next')
  at = interp1(fixed(x), (1:numel(x)).', fixed(q), method, 'extrap');
  is_filled = is_filled | isnan(at);
  values = Y(max(at, 1), :);
else
  unsupported('with this method', 'use linear, nearest, previous, next, pchip or spline');
end
if any(is_filled)
  values(is_filled, :) = filler;
end
result = joined(result, reshape(values, size(result)));
end

function y = adjoin_rows(x, at)
at = fixed(at);
y = linear(x, @(d) d(at, :), @(w) full(sparse(at, 1:numel(at), 1, size(x, 1), numel(at)) * double(w)));
end

function result = interp2(varargin)
count = nargin;
method = 'linear';
filler = 0;
for k = (2:nargin)
  if ischar(varargin{k})
    count = k - 1;
    method = lower(varargin{k});
    if k < nargin
      filler = varargin{k + 1};
    end
  end
end
given = fixed(varargin);
result = interp2(given{:});
Z = varargin{1 + 2 * (count == 5)};
[m, n] = size(Z);
x = (1:n).';
y = (1:m).';
if count == 5 && isvector(varargin{1})
  x = varargin{1}(:);
  y = varargin{2}(:);
elseif count == 5
  x = varargin{1}(1, :).';
  y = varargin{2}(:, 1);
end
if count > 2
  u = varargin{count - 1};
  v = varargin{count};
else
  u = linspace(1, n, size(result, 2));
  v = linspace(1, m, size(result, 1)).';
end
if isvector(u) && isvector(v) && numel(result) > max(numel(u), numel(v))
  u = reshape(u, 1, []);
  v = v(:);
end
u = reshape(u + zeros(size(result)), [], 1);
v = reshape(v + zeros(size(result)), [], 1);
if x(1) > x(n)
  x = x(n:-1:1);
  Z = Z(:, n:-1:1);
end
if y(1) > y(m)
  y = y(m:-1:1);
  Z = Z(m:-1:1, :);
end
is_filled = ~(u >= x(1) & u <= x(n) & v >= y(1) & v <= y(m));
if nargin < count + 2
  is_filled = is_filled & isnan(result(:));
end
u(is_filled) = x(1);
v(is_filled) = y(1);
column = like(adjoin_interval(x, u), u);
row = like(adjoin_interval(y, v), v);
width = x(column + 1) - x(column);
height = y(row + 1) - y(row);
s = (u - x(column)) ./ width;
t = (v - y(row)) ./ height;
at = row + m * (column - 1);
if strcmp(method, 'linear')
  values = (1 - s) .* ((1 - t) .* Z(at) + t .* Z(at + 1)) + s .* ((1 - t) .* Z(at + m) + t .* Z(at + m + 1));
elseif strcmp(method, 'nearest')
  values = Z(at + (t >= 0.5) + m * (s >= 0.5));
elseif strcmp(method, 'spline') || strcmp(method, 'pchip')
  if strcmp(method, 'spline')
    Zx = adjoin_spline_slopes(x, Z.').';
    Zy = adjoin_spline_slopes(y, Z);
    Zxy = adjoin_spline_slopes(y, Zx);
  else
    Zx = adjoin_pchip_slopes(x, Z.').';
    Zy = adjoin_pchip_slopes(y, Z);
    Zxy = (adjoin_pchip_slopes(y, Zx) + adjoin_pchip_slopes(x, Zy.').') / 2;
  end
  % Along y on both sides of the cell, for the values and their slopes in x; then along x.
  at = [at, at + m, at + m * n, at + m + m * n];
  heights = [Z, Zx];
  slopes = [Zy, Zxy];
  sides = adjoin_cubic(t, height, heights(at), heights(at + 1), slopes(at), slopes(at + 1));
  values = adjoin_cubic(s, width, sides(:, 1), sides(:, 2), sides(:, 3), sides(:, 4));
else
  unsupported('with this method', 'use linear, nearest, pchip or spline');
end
values(is_filled) = filler;
result = joined(result, reshape(values, size(result)));
end

function result = spline(x, y, varargin)
given = fixed(varargin);
result = spline(fixed(x), fixed(y), given{:});
result = adjoin_piecewise(result, true, x, y, varargin{:});
end

function result = pchip(x, y, varargin)
given = fixed(varargin);
result = pchip(fixed(x), fixed(y), given{:});
result = adjoin_piecewise(result, false, x, y, varargin{:});
end

function result = adjoin_piecewise(result, is_spline, x, y, q)
x = x(:);
n = numel(x);
if isvector(y)
  Y = y(:);
else
  Y = reshape(y, [], size(y, ndims(y))).';
end
ends = [];
if size(Y, 1) == n + 2
  ends = Y([1, n + 2], :);
  Y = Y(2:n + 1, :);
end
if ~issorted(x)
  [x, order] = sort(x);
  Y = Y(order, :);
end
if is_spline
  slopes = adjoin_spline_slopes(x, Y, ends);
else
  slopes = adjoin_pchip_slopes(x, Y);
end
if nargin > 4
  result = joined(result, reshape(adjoin_hermite(x, Y, slopes, q(:)).', size(result)));
else
  [cubic, square] = adjoin_hermite_pieces(x, Y, slopes);
  coefs = reshape([cubic; square; slopes(1:n - 1, :); Y(1:n - 1, :)].', [], 4);
  % Through two or three points a spline is one piece, of a lower order.
  [count, order] = size(result.coefs);
  result.breaks = joined(result.breaks, x([1:numel(result.breaks) - 1, n]).');
  result.coefs = joined(result.coefs, coefs(1:count, 5 - order:4));
end
end

function pp = mkpp(breaks, coefs, varargin)
given = fixed(varargin);
pp = mkpp(fixed(breaks), fixed(coefs), given{:});
pp.breaks = reshape(breaks, size(pp.breaks));
pp.coefs = reshape(coefs, size(pp.coefs));
end

function [breaks, coefs, pieces, order, dim] = unmkpp(pp)
[~, ~, pieces, order, dim] = unmkpp(fixed(pp));
breaks = pp.breaks;
coefs = pp.coefs;
end

function result = ppval(pp, q)
form = fixed(pp);
result = ppval(form, fixed(q));
breaks = pp.breaks(:);
coefs = pp.coefs;
q = q(:);
at = like(adjoin_interval(breaks, q), q);
count = prod(form.dim);
rows = count * (at - 1) + (1:count);
t = q - breaks(at);
values = reshape(coefs(rows, 1), size(rows));
for k = 2:form.order
  values = values .* t + reshape(coefs(rows, k), size(rows));
end
if ~(isfield(form, 'orient') && strcmp(form.orient, 'first'))
  values = values.';
end
result = joined(result, reshape(values, size(result)));
end

function result = __lin_interpn__(varargin)
% What Octave's interpn calls: the grid along each dimension, the values, and then the points likewise.
count = (nargin - 1) / 2;
values = varargin{count + 1};
given = fixed(varargin);
result = __lin_interpn__(given{:});
corners = ones(numel(result), 1);
weights = double(~isnan(result(:)));
stride = 1;
for k = (1:count)
  grid = varargin{k};
  if ~isvector(grid)
    grid = grid(1 + stride * (0:size(values, k) - 1));
  end
  grid = grid(:);
  points = varargin{count + 1 + k}(:);
  left = lookup(grid, points, 'lr');
  share = (points - grid(left)) ./ (grid(left + 1) - grid(left));
  corners = [corners + stride * (left - 1), corners + stride * left];
  weights = [weights .* (1 - share), weights .* share];
  stride = stride * numel(grid);
end
result = joined(result, reshape(sum(adjoin_selected(values, corners) .* weights, 2), size(result)));
end
