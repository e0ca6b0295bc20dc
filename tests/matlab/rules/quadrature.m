function cases = quadrature()
bump = @(x, p) exp(-p * x .^ 2);
cases = {
  {'quad quadcc', @(p, b) [quad(@(x) bump(x, p), 0, b), quadcc(@(x) bump(x, p), b, 3, 1e-12)], {0.7, 1.5}}
  {'quadl quadv', @(p, a) [quadl(bump, a, 1, 1e-11, [], p), quadv(@(x) [bump(x, p), p * x], a, 1, 1e-11)], ...
   {0.7, 0.2}}
  {'quadgk integral', @(p, a) [quadgk(@(x) bump(x, p), a, Inf), integral(@(x) bump(x, p), a, 2 * a)], ...
   {0.7, 0.2}, 'hessian', true}
  {'integral2 quad2d', @(b) [integral2(@times, 0, b, 0, 1), quad2d(@(x, y) b * x, 0, 1, 0, @(x) x)], {0.7}}
  {'dblquad', @(p, b) dblquad(@(x, y) p * x * y, 0, b, 0, 1), {3, 2}}
  % These are refused only where their derivatives are needed.
  {'integral3', @(p) p * round(integral3(@(x, y, z) p * x, 0, 1, 0, 0, 0, 0)), {2}}
  {'triplequad', @(p) p * round(triplequad(@(x, y, z) p * x, 0, 1, 0, 1, 0, 1, [], @(f, a, b, ~) f(b))), {2}}
};
end
