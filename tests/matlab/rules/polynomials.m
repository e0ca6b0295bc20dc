function cases = polynomials()
%POLYNOMIALS Cases for polynomials.
p = [2 -1 0.5 3];
A = [1 4 -2; 0.5 3 6; -5 2 1.5];
x = [0 0.4 1 1.7 2.1];
y = [1 -1 0.5 2 3];
cases = {
  {'polyval', @(p, x) polyval(p, x), {p, [0 1; -2 0.5]}, 'hessian', true}
  {'polyval', @(p, x, mu) [polyval(p, x, [], mu), polyval(p(1), x)], {p' * 1i, [1i 2], [1 2]}}
  {'polyvalm', @(p, A) polyvalm(p, A), {p, A}}
  {'polyder polyint', @(p, k) [polyder(p), polyder(p, p(1:2)), polyint(p), polyint(p, k)], {p, 2}}
  {'poly', @(r, A) [poly(r), poly(A)], {[1 1 -2], A}}
  {'roots', @(p) roots(p), {p}}
  {'polyfit', @(x, y) polyfit(x, y, 2), {x, y}}
  {'polyfit polyval', @(x, y) prediction(x, y), {x, y}, 'nargout', 2}
};
end

function [value, bound] = prediction(x, y)
[p, S, mu] = polyfit(x, y, 2);
[value, bound] = polyval(p, [0.5 3], S, mu);
end
