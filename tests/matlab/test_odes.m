function test_odes()
% ODEs against closed forms. The first is y = y0 exp(-k (t1 - t0)).
y = 3 * exp(-1);
expected = [-2 * y, y / 3, y / 2, -y / 2];
expect_jacobian(expected, 1e-6, @(k, y0, span) last_of(@ode45, k, y0, span), 0.5, 3, [1, 3]);
expect_jacobian(expected, 1e-4, @(k, y0, span) last_of(@ode15s, k, y0, span), 0.5, 3, [1, 3]);
assert(admDiffRev(@from_structure, 1, 0.5, 2), [-2, -0.5] * exp(-1), 1e-6);
assert(admHessian(@(k) last_of(@ode45, k, 3, [1, 3]), 1, 0.5), 4 * y, 1e-5);
assert(admHessian(@(k) last_of(@ode23s, k, 3, [1, 3]), 1, 0.5), 4 * y, 1e-3);
expect_refusal('more than twice', @admTaylorFor, @(k) lsode(@(y, t) -k * y, 1, [0, 0.01]), 1, ...
               admOptions('derivOrder', 3));

% At rest, the solver takes steps that are far too long for the derivative.
expect_jacobian(sin(60) / 30, 1e-4, @(p) shaken(@ode45, p), 0);
expect_jacobian(sin(60) / 30, 1e-3, @(p) shaken(@ode15s, p), 0);

% The same through a global, with the function given by its name, and from outside.
write_lines('forcing.m', 'function slope = forcing(~, t)', 'global amplitude', ...
            'slope = amplitude * cos(30 * t);');
rehash();
expect_jacobian(sin(60) / 30 * [1; 1], 1e-4, @(p) shaken_globally(p, 'forcing'), 0);
forced = @(t, y) forcing(y, t);
assert(admDiffRev(@(p) driven_globally(p, forced), 1, 0), sin(60) / 30, 1e-4);

% Stiff: y follows a cos(t) + exp(-1e6 t).
expect_jacobian(cos([0; 1; 2]) .* [0; 1; 1], 1e-6, ...
                @(a) lsode(@(y, t) -1e6 * (y - a * cos(t)) - a * sin(t), 1, [0, 1, 2]), 2);

events = odeset('Events', @(t, y) deal(y + 1, 1, 0));
expect_refusal('''Events''', @admDiffRev, @(k) last_with(k, events), 0.5);
expect_refusal('mass matrix', @admDiffFor, @(m) last_with(1, odeset('Mass', m)), 2);
end

function last = last_of(solver, k, start, span)
options = odeset('RelTol', 1e-6, 'AbsTol', 1e-6, 'Jacobian', @(t, y) -k, 'InitialSlope', -k * start);
if ~strcmp(func2str(solver), 'ode45')
  options.RelTol = 1e-4;
end
[~, y] = solver(@(t, y) -k * y, span, start, options);
last = y(end);
end

function last = last_with(k, options)
[~, y] = ode45(@(t, y) -k * y, [0, 1], 1, options);
last = y(end);
end

function last = from_structure(k, finish)
solution = ode23(@(t, y, rate) -rate * y, [0, finish], 1, odeset('RelTol', 1e-5), k);
last = solution.y(end);
end

function last = shaken(solver, p)
[~, y] = solver(@(t, y) p * cos(30 * t), [0, 1, 2], 0, odeset('RelTol', 1e-5));
last = y(end);
end

function y = shaken_globally(p, name)
global amplitude
amplitude = p;
y = [lsode(name, 0, [0, 2])(end); quad(@(t) feval(name, 0, t), 0, 2)];
end

function last = driven_globally(p, f)
global amplitude
amplitude = p;
[~, y] = ode45(f, [0, 1, 2], 0, odeset('RelTol', 1e-5));
last = y(end);
end
