function cases = odes()
cases = {
  {'ode45 odeset', @(k, y, t) path_by(@ode45, k, y, t), {[0.5; 0.8], [1; 0.3], [0, 0.2, 0.5]}, ...
   'tolerance', 1e-5}
  {'lsode', @(k, y, t) lsode(@(y, t) slope(t, y, k), y, t), {[0.5; 0.8], [1; 0.3], [0, 0.2, 0.5]}, ...
   'tolerance', 1e-4}
  {'ode23 ode23s ode15s', @(y) [drift(@ode23, y), drift(@ode23s, y), drift(@ode15s, y)], {2}, ...
   'tolerance', 1e-4}
};
end

function y = path_by(solver, k, y, times)
[~, y] = solver(@(t, y) slope(t, y, k), times, y, odeset('RelTol', 1e-7, 'AbsTol', 1e-9));
end

% The solvers are exact for this one, so that their choice of steps does not disturb the differences.
function last = drift(solver, start)
[~, y] = solver(@(t, y) start ^ 2, [0, 1], start, odeset('InitialSlope', start ^ 2));
last = y(end);
end

function dy = slope(t, y, k)
dy = [-k(1) * y(1) * y(2); k(2) * y(1) - t * y(2)];
end
