function test_quadrature()
% Integrals against closed forms.
expect_jacobian([-sin(1), sin(3)], 1e-14, @(a, b) quad(@sin, a, b), 1, 3);

% Infinite limits, reversed limits, and a singular end.
expect_jacobian(-sqrt(pi) / 2 / 2 ^ 1.5, 1e-8, @(p) integral(@(x) exp(-p * x .^ 2), -Inf, Inf), 2);
expect_jacobian([3 * exp(-2) / 4, exp(-2)], 1e-8, @(p, b) quadgk(@(x) exp(-p * x), Inf, b), 2, 1);
expect_jacobian(-4, 1e-6, @(p) quadgk(@(x) x .^ p, 0, 1), -0.5);

% The integrand is 0 here, but its derivative is not easy.
expect_jacobian(sin(400) / 200, 1e-8, @(p) integral(@(x) p * cos(200 * x), 0, 2), 0);

expect_jacobian([1 / 2; 4 / 3], 1e-10, ...
                @(p) integral(@(x) [p * x; (p * x) ^ 2], 0, 1, 'ArrayValued', true), 2);
expect_jacobian(0.3, 1e-10, @(c) integral(@(x) x .* (x < c), 0, 1, 'Waypoints', c), 0.3);
expect_jacobian(2i * pi, 1e-8, @(p) quadgk(@(z) p ./ z, 1, 1, 'Waypoints', [1i, -1, -1i]), 2);

% p b^4 / 8.
expect_jacobian([2, 12], 1e-8, @(p, b) integral2(@(x, y) p * x .* y, 0, b, 0, @(x) x), 3, 2);
expect_refusal('''integral3''', @admDiffFor, @(p) integral3(@(x, y, z) p * x, 0, 1, 0, 0, 0, 0), 1);
end
