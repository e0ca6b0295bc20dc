function test_equations()
% Roots and iterative solves against closed forms, and what is refused.
cube_root = @(p) fzero(@(x) x ^ 3 - p, [0, 5]);
expect_jacobian(1 / 12, 1e-12, cube_root, 8);
assert(admHessian(cube_root, 1, 8), -1 / 144, 1e-12);
expect_refusal('more than twice', @admTaylorFor, cube_root, 8, admOptions('derivOrder', 3));
expect_jacobian(0, 0, @(start) fzero(@cos, start), 1);

% x = sqrt(a), y = b / sqrt(a), and the residual stays 0.
expect_jacobian([1 / 4, 0; -3 / 8, 1 / 2; 0, 0; 0, 0], 1e-9, @crossing, 4, 6, admOptions('nargout', 2));
expect_refusal('3 equations for 2', @admDiffRev, @(p) fsolve(@(x) [x - p; sum(x)], [0; 0]), [1; 2]);
expect_refusal('pole', @admDiffFor, @(p) fzero(@(x) 1 / (x - p), [-1, 1], optimset('Display', 'off')), 0.3);
expect_refusal('singular', @admDiffFor, @(p) fzero(@(x) x ^ 3 - p, [-1, 1]), 0);

expect_refusal('not converged', @admDiffFor, @(b) pcg(diag(1:4), b, 1e-10, 1), ones(4, 1));
expect_refusal('function for its matrix', @admDiffRev, @(b) pcg(@(x) 2 * x, b), ones(4, 1));
expect_refusal('''fminbnd''', @admDiffFor, @(p) fminbnd(@(x) (x - p) ^ 2, 0, 2), 1);
expect_refusal('''fminunc''', @admDiffRev, @(p) fminunc(@(x) (x - p) ^ 2, 0), 1);
expect_refusal('''lsqnonneg''', @admDiffRev, @(b) lsqnonneg(eye(2), b), [1; 2]);
end

function [x, residual] = crossing(a, b)
[x, residual] = fsolve(@(x) [x(1) ^ 2 - a; x(1) * x(2) - b], [1; 1], optimset('TolFun', 1e-10));
end
