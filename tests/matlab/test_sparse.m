function test_sparse()
% The adjoint of a large sparse matrix is an adjoin_outer. In every case p(3) is 0, so that entries which vary
% are missing from the pattern.
operations_match_full_matrices();
p = [1.5; 0.7; 0];
check_derivatives(@assembled, {p});
check_derivatives(@combined, {p});
check_derivatives(@solved, {p, 300}, 'independents', 1, 'hessian', true);
check_derivatives(@partly_dense, {p}, 'hessian', true);
too_large_to_be_dense(p);
users_get_plain_arrays();
end

function operations_match_full_matrices()
[m, n] = deal(300, 280);
[U, V] = deal(exp(1i * (1:m).' * [1, 2]), cos((1:n).' * [3, 4]) + 1i);
S = spdiags(cos((1:m).' * (1:3)), -1:1, m, n);
start = @(a) written(a + S, 7, [2, 5], [3, 4]);
lazy = {@(a) 2 * a - a / 3 + S, @(a) -a', @real, @imag, @(a) a(end:-1:2, [1, 1:n]), @(a) a * S.', ...
        @(a) S.' * a, @(a) written(a, 0, 3, ':'), @(a) written(a, 2, ':', [1, 1]), ...
        @(a) written(a, a(1:270, 1:270), 2:271, 271:-1:2), @(a) written(a, 1:3, [4, 900, 4]) + a, ...
        @(a) adjoin_crop(a, [290, 290]), @(a) spdiags(ones(m, 1), 1, a), @tril, ...
        @(a) written(real(2i * triu(a, 1)), 0, 3, ':') + a, @(a) S.' * written(tril(a, -2), 1, 9, 2)};
plain = {@(a) a(:, 3), @(a) a([602, 1; 5, 9]), @(a) a .* S, @(a) a * V, @(a) diag(a, -2), @(a) sum(a, 2), ...
         @(a) a + 1, @(a) tril(a) * V, @(a) triu(a)(2:5, :), ...
         @(a) [a, U], @(a) a(:), @(a) adjoin_reduce(a, [1, 1])};
operations = [lazy, plain];
[a, F] = deal(start(adjoin_outer(U, V)), start(U * V.'));
for k = 1:numel(operations)
  actual = operations{k}(a);
  assert(isobject(actual) == (k <= numel(lazy)), 'wrong form from %s', func2str(operations{k}));
  assert(norm(full(actual) - operations{k}(F), 1) < 1e-9, 'wrong value from %s', func2str(operations{k}));
end
end

function a = written(a, value, varargin)
a(varargin{:}) = value;
end

function y = assembled(p)
n = 260;
K = speye(n) * p(1);
for e = 1:26:n - 30
  d = [e, e + 30];
  K(d, d) = K(d, d) + p(2 + mod(e, 3) * (mod(e, 3) < 2)) * [1, -1; -1, 1];
end
K([1, n], :) = 0;
K(:, 1) = 0;
K(1, 1) = 1;
K(n, n) = p(2);
y = cos(1:n) * (K \ sin(1:n).');
end

function y = combined(p)
n = 260;
x = cos(1:n).';
model.A = spdiags([p(3) * x, p(1) + x .^ 2, p(2) * x / 9], -1:1, n, n);
F = p(3) * (x * x.');
A = model.A(n:-1:1, :).' * model.A / p(1) - sparse(F(1:n, n:-1:1));
A = diag(p(2) * x) * A + kron(model.A(1:20, 1:20), model.A(14:-1:2, 1:13));
B = [A, F(:, 1:n); model.A', speye(n)];
B(1:n, n + 1:end) = F(n:-1:1, 1:n);
y = sin(1:2 * n) * B * [x; x] + (x.' / model.A) * x + trace(A) + x.' * triu(A) * x;
end

function y = solved(p, n)
left = (1:n).';
stiffness = p(1) + p(2) * cos(left);
K = sparse([left; left + 1; left; left + 1], [left; left + 1; left + 1; left], ...
           [2 * stiffness; 2 * stiffness; -stiffness; p(3) * stiffness]);
A = p(2) * K(2:end, 2:end) + diag(sparse(stiffness)) / p(1);
A = A + (tanh(tril(A, -1)) + triu(expm1(A / 9))) / 9;
A = A + diag(sum(abs(A .* A), 2)) / 9 + kron(A(1:n / 2, 1:n / 2), sparse([1, 0; 2, 1])) / 9;
A(1, :) = 0;
A(1, 1) = 1;
u = ones(n, 1);
for step = 1:2
  u = A \ (K(1:n, 1:n).' * u);
end
y = (sum(u .^ 2) + trace(A .* A)) / n;
end

function y = partly_dense(p)
% The adjoint of A is full, although its tangent is not.
x = cos(1:260).';
K = spdiags([p(3) * x, p(1) + x .^ 2], 0:1, 260, 260);
A = K(1:259, 1:259);
y = sum((A * (p(2) * x(2:end))) .^ 2) + sum(sum(full(A)));
end

function too_large_to_be_dense(p)
% A dense adjoint would take 20 GB.
f = @(p) solved(p, 50000) + norms_of(spdiags(cos(1:50000).' * p.', -1:1, 50000, 50000));
direction = [1; 2; 3];
assert(admDiffRev(f, 1, p) * direction, admDiffFor(f, direction, p), -1e-9);
end

function y = norms_of(A)
y = norm(A, 1) + norm(A, 'fro');
end

function users_get_plain_arrays()
file = fopen('bilinear.m', 'w');
fprintf(file, 'function y = bilinear(A, x)\ny = x.'' * (A * x);\nend\n');
fclose(file);
rehash();
x = cos(1:260).';
A = 1i * speye(260);
admTransform(@bilinear, admOptions('mode', 'r', 'independents', 1));
a_A = a_bilinear(A, x, 1);
assert(isa(a_A, 'double') && norm(a_A - x * x.', 1) < 1e-12);
J = admDiffRev(@(s) bilinear(s.A, x), 1, struct('A', speye(260)));
assert(isa(J, 'double') && norm(J - kron(x, x).') < 1e-12);
end
