% Initial value problems. The value is the solver's own. The derivative is that of a method of order 5 on a
% mesh that adjoin_mesh has adapted to the solution and to a tangent of it.

function varargout = ode45(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode45, false, f, span, start, varargin);
end

function varargout = ode23(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode23, false, f, span, start, varargin);
end

function varargout = ode113(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode113, false, f, span, start, varargin);
end

function varargout = ode23s(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode23s, true, f, span, start, varargin);
end

function varargout = ode15s(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode15s, true, f, span, start, varargin);
end

function varargout = ode23t(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode23t, true, f, span, start, varargin);
end

function varargout = ode23tb(f, span, start, varargin)
varargout = adjoin_ode(nargout, @ode23tb, true, f, span, start, varargin);
end

function varargout = lsode(f, start, times, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@lsode, f, start, times, varargin{:});
if iscell(f)
  f = f{1};
end
options = struct('RelTol', lsode_options('relative tolerance'), ...
                 'AbsTol', lsode_options('absolute tolerance'));
if varies(f) || varies(start) || varies(times)
  states = adjoin_radau(@(t, y) feval(f, y, t), times(:), start(:), options);
  varargout{1} = joined(varargout{1}, states.');
end
end

% It interpolates with slopes in the solution's structure, which have no derivatives.
function varargout = deval(varargin)
unsupported('on a solution''s structure', 'give the solver the times that you want, and take [t, y] from it');
end

% Only these two options change the solution by more than the tolerance.
function options = odeset(varargin)
options = adjoin_passively(@odeset, varargin{:});
for k = (1:nargin)
  if varies(varargin{k}) && (k == 1 || isstruct(varargin{k}) || strcmpi(varargin{k - 1}, 'Mass') || ...
                             strcmpi(varargin{k - 1}, 'Events'))
    unsupported('with a mass matrix or events that vary', 'put them into the right-hand side or the times');
  end
end
end

function results = adjoin_ode(count, solver, is_stiff, f, span, start, rest)
if count < 2
  solution = adjoin_passively(solver, f, span, start, rest{:});
  t = double(solution.x(:));
  results = {solution};
elseif count == 2
  [t, y] = adjoin_passively(solver, f, span, start, rest{:});
  results = {t, y};
else
  [t, y, event_times, event_states, events] = adjoin_passively(solver, f, span, start, rest{:});
  results = {t, y, event_times, event_states, events};
end
% Octave takes further arguments for f even without options before them.
if isempty(rest) || surely(~isstruct(rest{1}) && ~isempty(rest{1}))
  options = [];
  extra = rest;
else
  options = fixed(rest{1});
  extra = rest(2:end);
end
if count >= 2 && numel(span) > 2
  times = reshape(span(1:numel(t)), [], 1);
elseif varies(span)
  % Times that the solver chose keep their place between the ends.
  times = span(1) + fixed((t - span(1)) ./ (span(end) - span(1))) .* (span(end) - span(1));
else
  times = t;
end
if isempty(extra) && isa(f, 'function_handle')
  slope = f;
else
  slope = @(t, y) feval(f, t, y, extra{:});
end
if ~varies(slope) && ~varies(times) && ~varies(start)
  adjoin_mesh(options);
  return
elseif is_stiff
  states = adjoin_radau(slope, times, start(:), options);
else
  states = adjoin_dormand_prince(slope, times, start(:), options);
end
if count < 2
  solution.x = joined(solution.x, times.');
  solution.y = joined(solution.y, states);
  results{1} = solution;
else
  results{1} = joined(t, times);
  results{2} = joined(y, states.');
end
end

function states = adjoin_dormand_prince(slope, times, y, options)
f = @(t, y) reshape(slope(t, y), [], 1);
[spread, kept] = adjoin_mesh(options, fixed(slope), varied_parts(slope), varied_globals(), ...
                             fixed(times), fixed(y), varies(y));
mesh = double(full(spread * times));
states = zeros(numel(y), numel(mesh));
states(:, 1) = y;
for j = 2:numel(mesh)
  t = mesh(j - 1);
  h = mesh(j) - t;
  k1 = h .* like(f(t, y), y);
  k2 = h .* like(f(t + h / 5, y + 1 / 5 * k1), y);
  k3 = h .* like(f(t + 3 / 10 * h, y + 3 / 40 * k1 + 9 / 40 * k2), y);
  k4 = h .* like(f(t + 4 / 5 * h, y + 44 / 45 * k1 - 56 / 15 * k2 + 32 / 9 * k3), y);
  k5 = h .* like(f(t + 8 / 9 * h, y + 19372 / 6561 * k1 - 25360 / 2187 * k2 + 64448 / 6561 * k3 - ...
                                  212 / 729 * k4), y);
  k6 = h .* like(f(t + h, y + 9017 / 3168 * k1 - 355 / 33 * k2 + 46732 / 5247 * k3 + 49 / 176 * k4 - ...
                          5103 / 18656 * k5), y);
  y = y + 35 / 384 * k1 + 500 / 1113 * k3 + 125 / 192 * k4 - 2187 / 6784 * k5 + 11 / 84 * k6;
  states(:, j) = y;
end
states = states(:, double(kept(:)));
end

% Radau IIA. The stages are roots, and are differentiated as fsolve's are.
function states = adjoin_radau(slope, times, y, options)
f = @(t, y) reshape(slope(t, y), [], 1);
[spread, kept, stages, matrices, A] = adjoin_mesh(options, fixed(slope), varied_parts(slope), ...
                                                  varied_globals(), fixed(times), fixed(y), varies(y));
stages = adjoin_frozen(stages, 1, fixed({slope, times, y}));
c = sum(A, 2);
mesh = double(full(spread * times));
n = numel(y);
states = zeros(n, numel(mesh));
states(:, 1) = y;
for j = 2:numel(mesh)
  t = mesh(j - 1);
  h = mesh(j) - t;
  Y = reshape(stages(:, j), n, 3);
  for iteration = 1:2
    F = [like(f(t + c(1) * h, Y(:, 1)), y), like(f(t + c(2) * h, Y(:, 2)), y), like(f(t + h, Y(:, 3)), y)];
    residual = Y - y - F * (h * A.');
    Y = Y - reshape(matrices{j} \ residual(:), n, 3);
  end
  y = like(Y(:, 3), y);
  states(:, j) = y;
end
states = states(:, double(kept(:)));
end
