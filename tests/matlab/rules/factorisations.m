function cases = factorisations()
%FACTORISATIONS Cases for the factors themselves, as the interpreter normalises them.
A = [1 4 -2; 0.5 3 6; -5 2 1.5];
C = A + 1i * [1 0.3 2; -1 1 0.7; 0.5 2 -1];
T = [A; 1 -1 2; 2 0.3 1];
Z = [C; 1i -1 2; 2 1i 1];
S = A' * A;
cases = {
  {'givens', @(A) [givens(A(1), A(2)), givens(A(3), A(4)), givens(A(3), A(7))], {A}}
  {'mgorth', @(T) mgorth(T(:, 1), T(:, 2:3) / 9), {T}, 'nargout', 2}
  {'chol', @(S) [chol(S), chol(S, 'lower')], {S}, 'hessian', true}
  {'chol', @(C) [chol(C' * C), chol(C' * C, 'lower')], {C}}
  {'chol', @(S) chol(S), {[4 1 3; 1 3 2; 3 2 -1]}, 'nargout', 2}
  {'lu', @(A) lu(A), {A}, 'nargout', 2, 'hessian', true}
  {'lu', @(Z) [lu(Z), lu(Z.').'], {Z}}
  {'lu', @(T) lu(T', 'vector'), {T}, 'nargout', 3}
  {'lu', @(A) lu(A), {[1 2; 2 4]}, 'nargout', 3}
  {'lu', @(A) lu(sparse(A)), {A}, 'nargout', 4}
  {'qr', @(T) qr(T), {T}, 'nargout', 2, 'hessian', true}
  {'qr', @(Z) qr(Z), {Z}, 'nargout', 3}
  {'qr', @(Z) qr(Z, 0), {Z}, 'nargout', 3}
  {'qr', @(Z) qr(Z'), {Z}, 'nargout', 2}
  {'qr', @(T) triu(qr(T)), {T}}
  {'hess', @(A) hess(A), {[T(1:4, :), [1; 2; 3; 5]]}, 'nargout', 2}
  {'eig', @(A) eig(A + A'), {A}, 'hessian', true}
  {'eig', @(A) eig(A + A', 'vector'), {A}, 'nargout', 2}
  {'eig', @(C) eig(C + C'), {C}, 'nargout', 2}
  {'eig', @(A) eig(A), {A}, 'nargout', 3}
  {'eig', @(C) eig(C), {C}, 'nargout', 2}
  {'eig', @(A) sum(exp(eig(A + A'))), {eye(3)}}
  {'eig', @(p) eig(toeplitz(cos(p(1) * (1:30))) + diag(p(2) * (-9:20))), {[2 0.5]}, 'hessian', true}
  {'eig', @(A) last_vector(A + A'), {diag([1 1 2])}}
  {'eig', @(C, B) eig(C + C', B + B'), {C, S}, 'nargout', 2}
  {'eig', @(A, B) eig(A, B), {[1 2; 3 -1], [2 0.5; 0.1 1]}, 'nargout', 2}
  {'eig', @(C, B) sort(eig(C, B)), {C, S}}
  {'svd', @(T) svd(T), {T}, 'hessian', true}
  {'svd', @(Z) svd(Z, 'econ'), {Z}, 'nargout', 3}
  {'svd', @(Z) svd(Z'), {Z}, 'nargout', 3}
  {'svd', @(T) svd(T), {T}, 'nargout', 3}
  {'svd', @(A) svd(A), {A(1:2, :)}, 'nargout', 3}
  {'svd', @(x) svd(cos((1:7)' * (1:5) * x(1)) + x(2) * eye(7, 5)), {[0.7 2]}, 'nargout', 3}
  {'svd', @(A) null_vector(A), {[1 2 0; 2 4 0; 3 1 1]}}
};
end

function v = last_vector(A)
[V, ~] = eig(A);
v = V(:, end) * V(end, end);
end

function v = null_vector(A)
[~, ~, V] = svd(A);
v = V(:, end) * V(end, end);
end
