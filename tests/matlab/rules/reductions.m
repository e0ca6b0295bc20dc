function cases = reductions()
%REDUCTIONS Cases for sums, products, extremes, statistics, differences and sorting.
v = [0.7, -1.3, 2.1, 0.4];
A = [0.4, -1.2, 2.3; 0.9, 0.3, -0.7; -0.6, 1.5, 1.1; 1.9, -0.2, 0.8];
T = reshape(sin(1:12), 2, 3, 2);
Z = [0, 2, 0; 3, 4, 0; 5, -1, 7];
cases = {
  {'sum sumsq', @(A, T) {sum(A), sum(A, 2), sum(T, 3), sum(A, 3), sum(A(A > 9)), sumsq(T, 2), ...
                         sumsq(A + 1i * A(1))}, {A, T}, 'hessian', true}
  {'prod cumprod', @(v, T) {prod(v), prod(T, 2), prod(v(v > 9)), cumprod(v), cumprod(T, 3)}, {v, T}}
  {'prod cumprod', @(Z) {prod(Z), prod(Z, 2), cumprod(Z), cumprod(Z, 2)}, {Z}, 'hessian', true}
  {'cumsum', @(v, A, T) {cumsum(v), cumsum(A), cumsum(T, 2), cumsum(A(A > 0))}, {v, A, T}}
  {'max min', @(v, A, T) {max(v), min(A), max(A, [], 2), min(T, [], 2), max(T, [], 3), max(A(A < 0)), ...
                          min(v(v > 9)), max([NaN, v])}, {v, A, T}}
  {'max min', @(v, A) {max(v.', A), min(A, 0), max(0.5, v), min(v, v), max(v + NaN, v) .^ 2}, {v, A}, ...
   'hessian', true}
  {'max', @(a, b) max(a, b), {1, 1}}
  {'max', @(A) max(A), {A}, 'nargout', 2}
  {'cummax cummin', ...
   @(v, A, T) {cummax(v), cummin(A), cummax(A, 2), cummin(T, 3), cummax([v, NaN])}, {v, A, T}}
  {'mean median', @(v, A, T) {mean(v), mean(A), mean(T, 3), median(v), median(A, 2), median(T, 2)}, {v, A, T}}
  {'var std', @(v, A, T) {var(v), var(A, 1), var(T, [], 2), std(A), std(A, 0, 2), var(v(1)), ...
                          var(v + 1i * v .^ 2)}, {v, A, T}}
  {'vecnorm', @(A, p) {vecnorm(A), vecnorm(A, 1, 2), vecnorm(A, Inf), vecnorm(A, p)}, {A, 2.5}}
  {'diff', @(v, A, T) {diff(v), diff(v.', 2), diff(A), diff(A, 2, 2), diff(T, 1, 3), diff(v(1))}, {v, A, T}}
  {'dot', @(v, A) {dot(v, A(:, 1)), dot(A, A .^ 2), dot(A, A, 2), dot(v + 1i, 1i * v)}, {v, A}}
  {'cross', @(A) {cross(A(1, :), A(2, :)), cross(A, A .^ 2), cross(A(1:3, :), A(2:4, :), 2)}, {A}}
  {'trapz cumtrapz', ...
   @(v, A) {trapz(v), trapz(v, v .^ 2), trapz(v, A), trapz(A, A .^ 2, 2), trapz(v(1), A), cumtrapz(A), ...
            cumtrapz(v, A), cumtrapz(v(1:3), A, 2)}, {v, A}}
  {'sort', ...
   @(v, A, T) {sort(v), sort(A, 'descend'), sort(A, 2), sort(T, 2, 'descend'), sort(A(A > 0))}, {v, A, T}}
  {'sort', @(v) sort(v .^ 3), {v}, 'nargout', 2, 'hessian', true}
  {'nth_element', @(v, A) {nth_element(v, 2), nth_element(A, 1:2, 2)}, {v, A}}
  {'sortrows unique', @(v, A) {sortrows(A), sortrows(A, -2), unique([v, v]), unique(A), ...
                               unique([A; A], 'rows'), unique([v, v], 'stable')}, {v, A}}
};
end
