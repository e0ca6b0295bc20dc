function fit_kinetics()
% FIT_KINETICS  Fit the 16 rate constants of a reaction network, with adjoint gradients and with differences.
rates = [2.0; 0.6; 1.1; 0.4; 0.9; 0.3; 1.4; 0.7; 0.5; 0.8; 1.2; 0.35; 0.6; 0.9; 0.45; 0.25];
start = [1; 0.8; 0.1; 0.5; 0.05; 0.6; 0.9; 0.2];
times = 0:0.5:6;
tolerances = odeset('RelTol', 1e-6, 'AbsTol', 1e-8);
measured = concentrations(rates, start, times, tolerances);

% Logarithms keep the rates positive.
cost = @(logs) misfit(concentrations(exp(logs), start, times, tolerances), measured);
guess = log(rates) + 0.5 * cos(1:numel(rates))';
search = optimset('MaxIter', 150, 'MaxFunEvals', Inf, 'TolFun', 1e-10, 'TolX', 1e-10);

report('admDiffRev', @(logs) with_gradient(cost, logs), guess, optimset(search, 'GradObj', 'on'), rates);
report('differences', cost, guess, search, rates);
end

function y = concentrations(k, start, times, tolerances)
[~, y] = ode45(@(t, c) reactions(c, k), times, start, tolerances);
end

% Eight reversible reactions by mass action. Each has a forward and a backward constant.
function change = reactions(c, k)
forward = [c(1) * c(2); c(3); c(4) * c(2); c(5); c(6) * c(1); c(7); c(8); c(4) * c(6)];
backward = [c(3); c(4); c(5); c(6); c(7); c(8); c(2); c(8)];
net = k(1:2:end) .* forward - k(2:2:end) .* backward;
change = [-1,  0,  0,  0, -1,  0,  0,  0
          -1,  0, -1,  0,  0,  0,  1,  0
           1, -1,  0,  0,  0,  0,  0,  0
           0,  1, -1,  0,  0,  0,  0, -1
           0,  0,  1, -1,  0,  0,  0,  0
           0,  0,  0,  1, -1,  0,  0, -1
           0,  0,  0,  0,  1, -1,  0,  0
           0,  0,  0,  0,  0,  1, -1,  1] * net;
end

function total = misfit(computed, measured)
total = sum((computed(:) - measured(:)) .^ 2);
end

function [value, gradient] = with_gradient(cost, logs)
if nargout < 2
  value = cost(logs);
else
  [gradient, value] = admDiffRev(cost, 1, logs);
  gradient = gradient(:);
end
end

function report(method, objective, guess, search, rates)
started = tic();
[logs, value, ~, output] = fminunc(objective, guess, search);
fprintf('%-12s %6.1f s, %3d iterations, misfit %.1e, largest error in a rate %.1e\n', method, ...
        toc(started), output.iterations, value, max(abs(exp(logs) ./ rates - 1)));
end
