function cases = special()
%SPECIAL Cases for the special functions.
x = [0.3 0.7];
z = [0.3 + 0.4i, -1.2 - 0.5i];
cylinder = @(z, s) [besselj(1.5, z, s), bessely(0, z, s), besseli(2, z, s), besselk(1, z, s), ...
                   besselh(1, 2, z, s)];
cases = {
  {'erfinv erfcinv erfi', @(x) [erfinv(x), erfcinv(x), erfi(x)], {x}, 'hessian', true}
  {'erfcx dawson', @(x) [erfcx(x), dawson(x)] .* [x, x] .^ 2, {[-0.5 2 31]}}
  {'expint sinint cosint', @(x) [expint(x), sinint(x - 0.3), cosint(x)], {x}}
  {'psi', @(x) [psi(x), psi(-x), psi(2, x)], {x}, 'hessian', true}
  {'beta betaln', @(a, b) [beta(a, b), betaln(a, b)], {x, 2.5}}
  {'gammainc', @(x, a) [gammainc(x, a), gammainc(x, a, 'upper')], {[0.3 2 9 50], [0.5 1 3 45]}}
  {'gammainc', @(x) [gammainc(x, 2, 'scaledlower'), gammainc(x, 2, 'scaledupper')], {x}}
  {'gammaincinv', @(y, a) gammaincinv(y, a, 'upper'), {x, 2.5}}
  {'betainc', @(x, a, b) [betainc(x, a, b), betainc(x, a, b, 'upper')], {[0.2 0.9], 2.5, 1.5}}
  {'betaincinv', @(y, a, b) betaincinv(y, a, b), {x, 2.5, 1.5}}
  {'besselj bessely besseli besselk besselh', ...
   @(z) [cylinder(z, false), cylinder(z, true), besselh(0, z)], {z}}
  {'besselj', @(x) besselj(0:2, x), {[0; 2]}, 'hessian', true}
  {'airy', @(z) [airy(z), airy(1, z), airy(2, z), airy(3, z), airy(1, z, true), airy(2, z, true)], {z}}
  {'ellipke', @(m) ellipke(m), {[0 0.005 0.7]}, 'nargout', 2}
  {'ellipj', @(u) ellipj(u, 0.4), {z}, 'nargout', 3}
  {'ellipj', @(u, m) ellipj(u, m), {[0.5 4], x}, 'nargout', 3}
};
end
