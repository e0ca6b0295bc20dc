function [spread, kept, stages, matrices, A] = adjoin_mesh(options, f, varied, globals, times, y, ...
                                                           is_start_varied)
% ADJOIN_MESH  Steps that resolve the solution of an ODE and its derivatives.
%   [SPREAD, KEPT] = adjoin_mesh(OPTIONS, F, VARIED, GLOBALS, TIMES, Y, IS_START_VARIED) adapts steps of the
%   Dormand-Prince method to y' = F(t, y) and to a tangent of it, for which see adjoin_probe. The mesh is
%   SPREAD * TIMES, and its points KEPT are TIMES themselves. OPTIONS are odeset's.
%
%   [SPREAD, KEPT, STAGES, MATRICES, A] = adjoin_mesh(...) does so for Radau IIA, whose coefficients are A.
%   For the step that ends at point J, STAGES(:, J) solves the stage equations, and MATRICES{J} is their
%   Jacobian.
%
%   adjoin_mesh(OPTIONS) only refuses those options that the derivative would ignore.
check(options);
if nargin == 1
  return
end
is_stiff = nargout > 2;
times = double(times);
y = double(full(y));
g_y = is_start_varied * adjoin_probe(y);
problem.f = f;
problem.relative = min(max(setting(options, 'RelTol', 1e-3), 1e-13), 1e-3);
problem.absolute = max(reshape(setting(options, 'AbsTol', 1e-6), [], 1), realmin);
[problem.tangent, problem.direction, restorer] = adjoin_probe(f, varied, globals, {times(1), y}, ...
                                                              '01'); %#ok<ASGLU>
[g_slope, slope] = problem.tangent(problem.direction, f, times(1), g_y, y);
here = struct('y', [y, g_y], 'slope', [slope(:), g_slope(:)]);
order = 5;
if is_stiff
  root = sqrt(6);
  A = [(88 - 7 * root) / 360, (296 - 169 * root) / 1800, (-2 + 3 * root) / 225
       (296 + 169 * root) / 1800, (88 + 7 * root) / 360, (-2 - 3 * root) / 225
       (16 - root) / 36, (16 + root) / 36, 1 / 9];
  problem.A = A;
  problem.by_state = adjoin_variant('tangent', '001', 1, '', '', {f, 0.5, y});
  here.J = jacobian(problem, times(1), y);
  % The estimate is of order 3 where the method is of order 5, so it may be larger than the tolerance.
  slack = max(0.1 * problem.relative ^ (-1 / 3), 1);
  problem.relative = slack * problem.relative;
  problem.absolute = slack * problem.absolute;
  order = 4;
end

longest = min(abs(setting(options, 'MaxStep', Inf)), (max(times) - min(times)) / 10);
step = min(abs(setting(options, 'InitialStep', Inf)), longest / 10);
% Each point after the first is a fraction of the way through an interval between TIMES.
intervals = 1;
fractions = 0;
kept = ones(numel(times), 1);
stages = {[y; y; y]};
matrices = {[]};
largest = 0;
for interval = 1:numel(times) - 1
  width = times(interval + 1) - times(interval);
  done = 0;
  while done < 1
    pieces = ceil((1 - done) * abs(width) / (1.05 * step));
    reached = 1;
    if pieces > 1
      reached = done + (1 - done) / pieces;
    end
    t = times(interval) + done * width;
    h = (reached - done) * width;
    if is_stiff
      [next, errors] = radau_step(problem, here, t, h);
    else
      [next, errors] = dormand_prince_step(problem, here, t, h);
    end
    sizes = max(abs(here.y), abs(next.y));
    % The tangent's direction is arbitrary, and so are the moments when an entry of it is small.
    sizes(:, 2) = max(sizes(:, 2), 0.1 * max(largest, max(sizes(:, 2))));
    ratios = abs(errors) ./ (problem.absolute + problem.relative * sizes);
    % A tangent that is not finite is left for the derivative to show.
    excess = max(ratios(:));
    if ~all(isfinite(ratios(:, 1)))
      excess = Inf;
    end
    proposal = abs(h) * min(max(0.85 * excess ^ (-1 / order), 0.1), 5);
    if excess <= 1
      here = next;
      done = reached;
      largest = max(largest, max(sizes(:, 2)));
      intervals(end + 1) = interval; %#ok<AGROW>
      fractions(end + 1) = done; %#ok<AGROW>
      if is_stiff
        stages{end + 1} = next.stages; %#ok<AGROW>
        matrices{end + 1} = next.matrix; %#ok<AGROW>
      end
      % A step that an output time cut short says nothing against a longer one.
      step = min(max(proposal, step * (abs(h) < step / 5)), longest);
    elseif proposal > 4 * eps * max(abs(t), done * abs(width)) + realmin
      step = proposal;
    else
      adjoin_refuse(sprintf('at t = %g', t), 'cannot differentiate an ODE whose steps shrink to nothing', ...
                    'end the integration before the singularity, or loosen the tolerances');
    end
  end
  kept(interval + 1) = numel(fractions);
end
points = 1:numel(fractions);
spread = sparse([points, points], [intervals, min(intervals + 1, numel(times))], [1 - fractions, fractions]);
stages = [stages{:}];
end

function check(options)
if ~isstruct(options) && ~isempty(options)
  adjoin_refuse('ODE solver', 'cannot tell its options from arguments for the function', ...
                'let an anonymous function capture those arguments');
end
remedies = {'Events', 'find the time of the event with fzero, and integrate up to it'
            'Mass', 'solve with the mass matrix in the right-hand side'
            'NonNegative', 'leave it out, and tighten AbsTol'};
for k = 1:size(remedies, 1)
  if ~isempty(setting(options, remedies{k, 1}, []))
    adjoin_refuse('odeset', sprintf('cannot differentiate an ODE with the option ''%s''', remedies{k, 1}), ...
                  remedies{k, 2});
  end
end
end

function value = setting(options, name, value)
if isfield(options, name) && ~isempty(options.(name))
  value = options.(name);
end
end

% In a state, y and slope each have the value in column 1 and its tangent in column 2.
function [state, errors] = dormand_prince_step(problem, state, t, h)
persistent weights c
if isempty(weights)
  weights = [1 / 5, 0, 0, 0, 0, 0, 0
             3 / 40, 9 / 40, 0, 0, 0, 0, 0
             44 / 45, -56 / 15, 32 / 9, 0, 0, 0, 0
             19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0, 0
             9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0, 0
             35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84, 0
             71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40]';
  c = [1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
end
tangent = problem.tangent;
direction = problem.direction;
f = problem.f;
start = state.y(:, 1);
g_start = state.y(:, 2);
K = state.slope(:, 1) * [1, 0, 0, 0, 0, 0, 0];
g_K = state.slope(:, 2) * [1, 0, 0, 0, 0, 0, 0];
scaled = h * weights;
for k = 1:6
  w = scaled(:, k);
  y = start + K * w;
  g_y = g_start + g_K * w;
  [g_K(:, k + 1), K(:, k + 1)] = tangent(direction, f, t + c(k) * h, g_y, y);
end
state.y = [y, g_y];
state.slope = [K(:, 7), g_K(:, 7)];
errors = [K * scaled(:, 7), g_K * scaled(:, 7)];
end

function [state, errors] = radau_step(problem, state, t, h)
n = size(state.y, 1);
at = t + h * sum(problem.A, 2);
hA = h * problem.A;
y = state.y(:, 1);
[Y, has_converged] = radau_stages(problem, y, state.J, at, hA);
if ~has_converged
  errors = Inf(n, 2);
  return
end
J = {jacobian(problem, at(1), Y(:, 1)), jacobian(problem, at(2), Y(:, 2)), jacobian(problem, at(3), Y(:, 3))};
matrix = speye(3 * n) - [kron(hA(:, 1), J{1}), kron(hA(:, 2), J{2}), kron(hA(:, 3), J{3})];

% The tangent's equations are linear, so one step of Newton's method solves them.
F = zeros(n, 3);
g_F = F;
for k = 1:3
  [g_F(:, k), F(:, k)] = problem.tangent(problem.direction, problem.f, at(k), state.y(:, 2), Y(:, k));
end
changes = matrix \ [reshape(y - Y + F * hA.', [], 1), reshape(g_F * hA.', [], 1)];
Y = Y + reshape(changes(:, 1), n, 3);
g_Z = reshape(changes(:, 2), n, 3);

% The embedded formula uses the slope at the start, and the solve damps what it makes of stiff components.
gamma = 0.27488882959567734;
embedded = gamma / 3 * [-13 - 7 * sqrt(6); -13 + 7 * sqrt(6); -1];
errors = (speye(n) - h * gamma * state.J) \ (h * gamma * state.slope + [(Y - y) * embedded, g_Z * embedded]);
state.y = [Y(:, 3), state.y(:, 2) + g_Z(:, 3)];
state.slope = [F(:, 3) + J{3} * changes(2 * n + 1:end, 1), g_F(:, 3) + J{3} * g_Z(:, 3)];
state.J = J{3};
state.stages = Y(:);
state.matrix = matrix;
end

% Newton's method, with the Jacobian from the start of the step.
function [Y, has_converged] = radau_stages(problem, y, J, at, hA)
f = problem.f;
matrix = speye(3 * numel(y)) - kron(hA, J);
Q = 1;
if issparse(matrix)
  [L, U, P, Q] = lu(matrix);
else
  [L, U, P] = lu(matrix);
end
Y = [y, y, y];
F = Y;
previous = Inf;
for iteration = 1:12
  for k = 1:3
    F(:, k) = f(at(k), Y(:, k));
  end
  residual = Y - y - F * hA.';
  change = reshape(Q * (U \ (L \ (P * residual(:)))), [], 3);
  Y = Y - change;
  distance = norm(reshape(change ./ (problem.absolute + problem.relative * abs(Y)), [], 1), Inf);
  has_converged = distance <= 1e-2;
  if has_converged || ~(distance < previous || iteration == 2)
    return
  end
  previous = distance;
end
end

function J = jacobian(problem, t, y)
by_state = problem.by_state;
f = problem.f;
J = full(eye(numel(y)));
for k = 1:numel(y)
  [J(:, k), ~] = by_state(f, t, J(:, k), y);
end
if numel(y) > 30 && nnz(J) < numel(J) / 8
  J = sparse(J);
end
end
