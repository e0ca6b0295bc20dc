function [x, w, points, x_slopes, w_slopes] = adjoin_nodes(f, varied, globals, points, layout, tolerance, ...
                                                           value)
% ADJOIN_NODES  Nodes and weights that integrate a function and its derivatives.
%   [X, W, POINTS, X_SLOPES, W_SLOPES] = adjoin_nodes(F, VARIED, GLOBALS, POINTS, LAYOUT, TOLERANCE, VALUE)
%   adapts Gauss-Kronrod panels to F and to a tangent of it, for which see adjoin_probe. POINTS are the two
%   limits and then any waypoints. F takes a 'row', a 'column', the interpreter's usual 'vector', or 'each'
%   node alone. TOLERANCE is absolute, or [absolute, relative]. VALUE is what the user's solver found.
%
%   The slopes are the derivatives of X and W with respect to POINTS, whose nearest panels stretch.
is_each = strcmp(layout, 'each');
is_row = strcmp(layout, 'row') || (strcmp(layout, 'vector') && ~exist('OCTAVE_VERSION', 'builtin'));
[corners, order] = path_through(double(points));
x = zeros(0, 1);
w = zeros(0, 1);
x_slopes = zeros(0, numel(points));
w_slopes = x_slopes;
if numel(corners) > 1
  batch = 150 - 149 * is_each;
  sample = oriented(position(corners, 1, 0.31 * ones(batch, 1)), is_row);
  [tangent, direction, restorer] = adjoin_probe(f, varied, globals, {sample}, '0'); %#ok<ASGLU>
  evaluate = @(x) sampled(tangent, direction, f, x, size(sample), numel(value));
  goal = max([tolerance(1); tolerance(2:end) * max(abs(value(:)))]);
  % A narrow peak that the user's solver saw may lie between the first nodes.
  for count = (10 - 7 * is_each) * [1, 16]
    [panels, x, w, is_used, total, shortfall] = adapt(evaluate, corners, count, goal, max(tolerance));
    if ~any(abs(total - value(:).') > 100 * goal + 1e-4 * max(abs(value(:))))
      break
    end
  end
  if shortfall > 1e-5
    warning('adjoin:inaccurate', 'the derivative of an integral has a relative error of about %.1g', ...
            shortfall);
  end
  [x_slopes, w_slopes] = stretching(corners, order, numel(points), panels, x, w);
  x_slopes = x_slopes(is_used, :);
  w_slopes = w_slopes(is_used, :);
  x = x(is_used);
  w = w(is_used);
end
x = oriented(x, is_row);
end

function x = oriented(x, is_row)
if is_row
  x = x.';
end
end

% The corners of the path, and the place of each in POINTS (0 for one that only splits an infinite range).
function [corners, order] = path_through(points)
order = (3:numel(points))';
if isreal(points)
  order = order(points(order) > min(points(1:2)) & points(order) < max(points(1:2)));
  [~, sorted] = sort(points(order) * sign(points(2) - points(1)));
  order = order(sorted);
end
order = [1; order(:); 2];
order = order([true; points(order(2:end)) ~= points(order(1:end - 1))]);
corners = points(order);
if numel(corners) == 2 && all(isinf(corners))
  corners = [corners(1); 0; corners(2)];
  order = [1; 0; 2];
end
end

% The point at T in [0, 1] on a leg of the path, and its slope. Points crowd at the corners, which tames
% singularities there.
function [x, slope] = position(corners, leg, t)
from = reshape(corners(leg), size(leg)) + zeros(size(t));
to = reshape(corners(leg + 1), size(leg)) + zeros(size(t));
ahead = t .^ 2 .* (3 - 2 * t);
behind = (1 - t) .^ 2 .* (1 + 2 * t);
x = from + (to - from) .* ahead;
late = t > 0.5;
x(late) = to(late) - (to(late) - from(late)) .* behind(late);
slope = to - from;
far = isinf(to);
x(far) = from(far) + sign(to(far)) .* ahead(far) ./ behind(far);
slope(far) = sign(to(far)) ./ behind(far) .^ 2;
far = isinf(from);
x(far) = to(far) + sign(from(far)) .* behind(far) ./ ahead(far);
slope(far) = -sign(from(far)) ./ ahead(far) .^ 2;
slope = slope .* (6 * t .* (1 - t));
end

% A row for each node: the values, then their tangents. The tangent was made for one SHAPE, so the last batch
% is padded.
function samples = sampled(tangent, direction, f, x, shape, count)
batch = prod(shape);
samples = zeros(numel(x), 2 * count);
if batch == 1
  for k = 1:numel(x)
    [g_y, y] = tangent(direction, f, x(k));
    samples(k, :) = [y(:); g_y(:)];
  end
else
  for first = 1:batch:numel(x)
    rows = min(first:first + batch - 1, numel(x));
    [g_y, y] = tangent(direction, f, reshape(x(rows), shape));
    samples(rows, 1) = y(:);
    samples(rows, 2) = g_y(:);
  end
end
end

% A panel is a column [leg; start; width]. X, W and IS_USED have a column of 15 for each.
function [panels, x, w, is_used, total, shortfall] = adapt(evaluate, corners, count, goal, fallback)
[starts, legs] = ndgrid((0:count - 1) / count, 1:numel(corners) - 1);
fresh = [legs(:)'; starts(:)'; ones(1, numel(legs)) / count];
[panels, x, w, is_used, sums, sizes, errors] = deal([]);
while true
  [new_x, new_w, new_used, new_sums, new_sizes, new_errors] = measure(evaluate, corners, fresh);
  panels = [panels, fresh];
  x = [x, new_x];
  w = [w, new_w];
  is_used = [is_used, new_used];
  sums = [sums; new_sums];
  sizes = [sizes; new_sizes];
  errors = [errors; new_errors];

  % The tangent's scale is arbitrary, so it is held to the relative accuracy that was asked of the value.
  scale = sum(sizes, 1);
  half = numel(scale) / 2;
  relative = fallback;
  if any(scale(1:half))
    relative = goal / max(scale(1:half));
  end
  relative = min(max(relative, 1e-13), 1e-6);
  scale = [max(scale(1:half), 1e-6 * max(scale(1:half))), ...
           max(scale(half + 1:end), 1e-6 * max(scale(half + 1:end)))];
  shares = max(errors ./ max(scale, realmin), [], 2)';
  shortfall = sum(shares);
  is_split = shares > relative / numel(shares) & panels(3, :) > 1e-12;
  if shortfall <= relative || ~any(is_split) || numel(shares) > 2000
    break
  end
  halves = panels(:, is_split) .* [1; 1; 0.5];
  fresh = [halves, halves + [0; 1; 0] * halves(3, :)];
  panels(:, is_split) = [];
  x(:, is_split) = [];
  w(:, is_split) = [];
  is_used(:, is_split) = [];
  sums(is_split, :) = [];
  sizes(is_split, :) = [];
  errors(is_split, :) = [];
end
is_used = logical(is_used);
total = sum(sums(:, 1:half), 1);
end

% For each panel and each column of the samples: the integral, that of the modulus, and the error.
function [x, w, is_used, sums, sizes, errors] = measure(evaluate, corners, panels)
nodes = [0.991455371120812639; 0.949107912342758525; 0.864864423359769073; 0.741531185599394440
         0.586087235467691130; 0.405845151377397167; 0.207784955007898468];
kronrod = [0.022935322010529225; 0.063092092629978553; 0.104790010322250184; 0.140653259715525919
           0.169004726639267903; 0.190350578064785410; 0.204432940075298892; 0.209482141084727828];
gauss = [0; 0.129484966168869693; 0; 0.279705391489276668; 0; 0.381830050505118945; 0; 0.417959183673469388];
mirrored = [1:8, 7:-1:1];
[x, slope] = position(corners, panels(1, :), ...
                      panels(2, :) + (1 + [-nodes; 0; nodes(7:-1:1)]) / 2 * panels(3, :));
slope = slope .* panels(3, :) / 2;
w = kronrod(mirrored) .* slope;

% A node may round to a corner, or lie so far out that the integrand overflows on its way to 0.
is_used = isfinite(w) & ~reshape(any(x(:) == corners.', 2), size(x));
found = evaluate(x(is_used));
samples = zeros(numel(x), size(found, 2));
samples(is_used, :) = found;
values = samples(:, 1:end / 2);
is_used(~all(isfinite(values), 2) | (~any(values, 2) & ~all(isfinite(samples), 2))) = false;
samples = samples .* slope(:);
samples(~isfinite(samples)) = 0;
samples = reshape(samples, 15, []);
sums = reshape(kronrod(mirrored)' * samples, size(panels, 2), []);
sizes = reshape(kronrod(mirrored)' * abs(samples), size(sums));
errors = reshape(abs((kronrod(mirrored) - gauss(mirrored))' * samples), size(sums));
end

function [x_slopes, w_slopes] = stretching(corners, order, count, panels, x, w)
x_slopes = zeros(numel(x), count);
w_slopes = x_slopes;
is_first = panels(2, :) == 0;
for panel = find(is_first | panels(2, :) + 1.5 * panels(3, :) > 1)
  corner = panels(1, panel) + ~is_first(panel);
  pivot = position(corners, panels(1, panel), panels(2, panel) + is_first(panel) * panels(3, panel));
  if order(corner) && isfinite(corners(corner)) && corners(corner) ~= pivot
    rows = 15 * (panel - 1) + (1:15);
    x_slopes(rows, order(corner)) = (x(:, panel) - pivot) / (corners(corner) - pivot);
    w_slopes(rows, order(corner)) = w(:, panel) / (corners(corner) - pivot);
  end
end
end
