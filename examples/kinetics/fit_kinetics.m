function fit_kinetics()
% FIT_KINETICS  Fit the 16 rate constants of a reaction network, with adjoint gradients and with differences.
rates = [2.0; 1.1; 0.9; 1.4; 0.5; 1.2; 0.6; 0.45; 0.6; 0.4; 0.3; 0.7; 0.8; 0.35; 0.9; 0.25];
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

% Eight reversible reactions by mass action. A row counts the molecules that one consumes, or that it makes.
function c = concentrations(k, start, times, tolerances)
consumed = [1 1 0 0 0 0 0 0; 0 0 1 0 0 0 0 0; 0 1 0 1 0 0 0 0; 0 0 0 0 1 0 0 0
            1 0 0 0 0 1 0 0; 0 0 0 0 0 0 1 0; 0 0 0 0 0 0 0 1; 0 0 0 1 0 1 0 0];
made = [0 0 1 0 0 0 0 0; 0 0 0 1 0 0 0 0; 0 0 0 0 1 0 0 0; 0 0 0 0 0 1 0 0
        0 0 0 0 0 0 1 0; 0 0 0 0 0 0 0 1; 0 1 0 0 0 0 0 0; 0 0 0 0 0 0 0 1];
orders = [consumed; made];
changes = ([made; consumed] - orders)';
[~, c] = ode45(@(t, c) changes * (k .* exp(orders * log(c))), times, start, tolerances);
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
