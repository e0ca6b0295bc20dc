function cases = elementary()
%ELEMENTARY Cases for the elementary functions that have rules of their own.
x = [0.3 0.7];
z = [0.3 + 0.4i, -1.2 + 0.5i];
circular = @(x) [sec(x), csc(x), cot(x), asec(1 + x), acsc(1 + x), acot(x)];
hyperbolic = @(x) [sech(x), csch(x), coth(x), asech(x), acsch(x), acoth(1 + x)];
cases = {
  {'sec csc cot asec acsc acot', circular, {x}, 'hessian', true}
  {'sech csch coth asech acsch acoth', hyperbolic, {x}}
  {'sec sech', @(z) [circular(z), hyperbolic(z)], {z}}
  {'sind cosd tand secd cscd cotd', @(x) [sind(x), cosd(x), tand(x), secd(x), cscd(x), cotd(x)], {[20 130]}}
  {'asind acosd atand asecd acscd acotd', ...
   @(x) [asind(x), acosd(x), atand(x), asecd(1 + x), acscd(1 + x), acotd(x)], {x}}
  {'atan2d deg2rad rad2deg sinpi cospi', ...
   @(x) [atan2d(x, -x(1)), deg2rad(x), rad2deg(x), sinpi(x), cospi(x)], {x}}
  {'sign angle arg', @(z) [sign(z), angle(z), arg(z)], {z}}
  {'sign angle', @(x) [sign(x), angle(x)] .* [x, x], {[-2 3]}}
  {'hypot', @(a, b) hypot(a, b), {[0 3], [0; 4]}}
  {'hypot', @(a, b) hypot(a, b, 2), {z, 2}}
  {'nthroot', @(x) nthroot(x, 3), {[-8 2]}, 'hessian', true}
  {'nthroot realsqrt reallog realpow pow2', ...
   @(x, n) [nthroot(x, n), realsqrt(x), reallog(x), realpow(x, n), pow2(x), pow2(x, n)], {x, 2.5}}
  {'log2', @(x) log2(x), {[3 -0.2]}, 'nargout', 2}
  {'sinc', @(x) sinc(x), {[0 1e-9 0.029 0.031 2.3]}, 'hessian', true}
  {'unwrap', @(x) unwrap(x), {[0 3 7 -1]}}
  {'cart2pol', @(x, y, z) cart2pol(x, y, z), {x, -2, 1}, 'nargout', 3}
  {'pol2cart', @(theta, rho) pol2cart(theta, rho), {x, 2}, 'nargout', 2}
  {'cart2sph', @(x, y, z) cart2sph(x, y, z), {x, -2, 1}, 'nargout', 3}
  {'sph2cart', @(a, e, r) sph2cart(a, e, r), {x, 0.4, 2}, 'nargout', 3}
};
end
