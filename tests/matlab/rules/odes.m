function cases = odes()
cases = {
  {'ode45 odeset', @(k, y, t) path_by(@ode45, k, y, t), {[0.5; 0.8], [1; 0.3], [0, 0.2, 0.5]}, 'tolerance', 1e-5}
  {'lsode', @(k, y, t) lsode(@(y, t) slope(t, y, k), y, t), {[0.5; 0.8], [1; 0.3], [0, 0.2, 0.5]}, 'tolerance', 1e-4}
};
end

function y = path_by(solver, k, y, times)
[~, y] = solver(@(t, y) slope(t, y, k), times, y, odeset('RelTol', 1e-7, 'AbsTol', 1e-9));
end

function dy = slope(t, y, k)
dy = [-k(1) * y(1) * y(2); k(2) * y(1) - t * y(2)];
end
