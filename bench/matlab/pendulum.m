function y = pendulum(p, steps)
% Runge-Kutta steps of a closure, with the whole path kept.
slope = @(t, s) [s(2); p(1) * cos(t) - p(2) * s(2) - p(3) * sin(s(1))];
h = 10 / steps;
states = zeros(2, steps + 1);
states(:, 1) = p(4:5);
for n = 1:steps
  t = n * h;
  k1 = slope(t, states(:, n));
  k2 = slope(t + h / 2, states(:, n) + h / 2 * k1);
  k3 = slope(t + h / 2, states(:, n) + h / 2 * k2);
  k4 = slope(t + h, states(:, n) + h * k3);
  states(:, n + 1) = states(:, n) + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
end
y = sum(states(1, :) .^ 2);
end
