function cases = solves()
%SOLVES Cases for linear systems, inverses and determinants.
A = [4 1 -2; 0.5 3 1; -1 2 5];
B = [1 2; -1 0.5; 3 1];
C = A + 1i * [1 0 2; -1 1 0; 0.5 2 -1];
T = [A; 1 -1 2; 2 0 1];
Z = [C; 1i -1 2; 2 1i 1];
wide = Z';
b = [1; 2; -1; 0.5; 3];
lower = struct('LT', true, 'TRANSA', true);
cases = {
  {'mldivide mrdivide', @(a, B) [a \ B, B / a], {2, B}}
  {'mldivide', @(A, B) A \ B, {A, B}, 'hessian', true}
  {'mldivide mrdivide', @(C, B) [C \ B, (B' / C).'], {C, B}}
  {'mldivide mrdivide', @(B) [C \ B; wide \ B; (B' / C).'; (B' / Z).'], {B + 1i}}
  {'mldivide', @(T, b) T \ b, {T, b}, 'hessian', true}
  {'mldivide', @(Z, b) [Z \ b; Z' \ b(1:3)], {Z, b}}
  {'mldivide', @(T, b) [T, 0 * b] \ b, {T, b}}
  {'mldivide', @(T, b) [sparse(T(1:3, :)) \ b(1:3), sparse(T) \ b], {T, b}}
  {'linsolve', @(C, B) [linsolve(C, B), linsolve(tril(C), B, lower)], {C, B}}
  {'lscov', @(T, b, w) lscov(T, b, w), {T, b, (1:5)'}, 'nargout', 4}
  {'inv det', @(C) inv(C) * det(C), {C}}
  {'inv det', @(A) inv(A) + det(A), {A}, 'hessian', true}
  {'det', @(A) det(A), {[1 2 3; 2 4 6; 1 0 1]}, 'hessian', true}
  {'det', @(A) det(A), {[1 2 3; 2 4 6; 0 0 0]}, 'hessian', true}
  {'det', @(A) det(A) + 1i, {[1 1i; 1i -1]}}
  {'pinv', @(Z) [pinv(Z), pinv(Z')', pinv(Z(:, 1:2) * Z(1:2, :))], {Z}}
  {'sylvester', @(C, D, B) sylvester(C, D, B), {C, [2 1; 0.5 3], B}}
  {'expm', @(A) expm(A), {A / 10}, 'hessian', true}
  {'expm', @(C) expm(-C .* [1 30 1; 1 / 30 1 1 / 30; 1 30 1]), {C}}
  {'sqrtm logm', @(C) [sqrtm(C), logm(C)], {C}}
  {'logm', @(A) {logm(A), logm(A + A.'), logm(triu(A))}, {[2 1; -1 2]}}
  {'sqrtm logm', @(A) [sqrtm(A), logm(A)], {[2 1; 0 2.5]}, 'hessian', true}
  {'cholinv chol2inv', @(A) cholinv(A' * A) + chol2inv(A), {A}}
  {'null orth', @(A) A * size(null(A), 2) + size(orth(A), 2) * A, {A}}
};
end
