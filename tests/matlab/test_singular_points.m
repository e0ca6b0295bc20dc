function test_singular_points()
% Where part of a built-in's result has no derivative, the rest keeps its own, and that part is not zero.
lastwarn('');
expect_jacobian([2 0 0 2], 1e-14, @(A) sum(svd(A) .^ 2), eye(2));
expect_jacobian([2 0 0 0 0 0], 1e-14, @values_alone, [1 0; 0 0; 0 0]);
expect_jacobian([4 -2 -2 1], 1e-14, @(A) det(A), [1 2; 2 4]);
assert(admHessian(@(A) det(A), 1, zeros(2)), [0 0 0 1; 0 0 -1 0; 0 -1 0 0; 1 0 0 0], 1e-14);
expect_jacobian([1e-20 0 0 1e20], 1e-14, @(A) det(A), diag([1e20, 1e-20]));
expect_jacobian([1 0 0 1], 1e-14, @(A) trace(expm(A)), zeros(2));
expect_jacobian([0 1], 1e-15, @(x) erfinv(x)(2) * 2 / sqrt(pi), [1 0]);
expect_jacobian([0.5 0.5 0], 0, @(y) interp1(1:3, y, [1.5, NaN, 7])(1), [1 2 4]);
assert(lastwarn(), '');
assert(~all(isfinite(admDiffRev(@first_vector, 1, eye(2)))));

% A varied order is refused only where its derivative is needed.
expect_jacobian(1, 0, @(nu) nu * (besselj(nu, 1) > 0), 0.5);
for driver = {@admDiffFor, @admDiffRev}
  expect_refusal('''besselj'' in its order', driver{1}, @(nu) besselj(nu, 1), 0.5);
  expect_refusal('''null''', driver{1}, @(A) null(A), [1 2]);
  expect_refusal('''norm'' of a matrix', driver{1}, @(A) norm(A, 3), [1 2; 3 5]);
  expect_refusal('''interp2'' with this method', driver{1}, @(Z) interp2(Z, 2.5, 2.5, 'cubic'), magic(4));
end

% Sizes at which the transposes take another way.
A = cos((1:70)' * (1:70));
check_derivatives(@(s) sum(sum(A .* chol(s(1) * (A' * A) + s(2) * eye(70)))), {[1 2]});
check_derivatives(@(b) sum(filter(b, [1, b(1) / 4], A(:)) .^ 2), {[1 2]});
check_derivatives(@(s) sum(sum(A .* lu(s(1) * A + s(2) * eye(70)))), {[1 90]});
check_derivatives(@(K) sum(sum(A .* conv2(A, K, 'same') .^ 2)), {[1 2; 3 4]});
check_derivatives(@(s) norm(A + s * A' ^ 2), {2});
end

function y = values_alone(A)
[~, S, ~] = svd(A);
y = S(1) ^ 2;
end

function y = first_vector(A)
[V, ~] = eig(A + A');
y = V(2, 1);
end
