function cases = norms()
%NORMS Cases for norms, condition numbers and covariances.
A = [1 4 -2; 0.5 3 6; -5 2 1.5];
C = A + 1i * [1 0.3 2; -1 1 0.7; 0.5 2 -1];
T = [A; 1 -1 2; 2 0.3 1];
of_vector = @(x) [norm(x), norm(x, 1), norm(x, 3), norm(x, Inf), norm(x, -Inf), norm(x, 'fro'), norm(x, 0.5)];
cases = {
  {'norm', of_vector, {[1 -2 3]}, 'hessian', true}
  {'norm', of_vector, {[1 + 1i; -2; 0.5i]}}
  {'norm', of_vector, {[0 0 0]}}
  {'norm', of_vector, {[0 2 -1]}}
  {'norm', @(x, p) norm(x, p), {[1 0 -3], 2.5}}
  {'norm', @(C) [norm(C), norm(C, 1), norm(C, 'inf'), norm(C, 'fro')], {C}}
  {'norm vecnorm', @(A) [norm(A, 'rows')', norm(A, 3, 'columns'), vecnorm(A), vecnorm(A, 1, 2)'], {A}}
  {'cond rcond', @(A) [cond(A), cond(A, 1), cond(A, 'fro')] * (rcond(A) > 0), {A}}
  {'cov', @(T) [cov(T), cov(T, 1), cov(T(:, 1))(1) * cov(T, T .^ 2)(:, 1)], {T}}
  {'cov', @(C) cov(C), {C}}
  {'corrcoef', @(T) [corrcoef(T)(:); corrcoef(T(:, 1), T(:, 2))(:)], {T}}
};
end
