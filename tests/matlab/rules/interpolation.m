function cases = interpolation()
%INTERPOLATION Cases for interpolation, with knots, values and queries all varied.
x = [0 0.4 1 1.7 2.1];
y = [1 -1 0.5 2 2.1];
q = [0.1 1.2; 1.8 2.5];
Z = cos((1:4)' * (1:5) / 3);
cases = {
  {'__lin_interpn__', @(x, V, p) interpn(x, [1, 2], 1:2, V, p, p / 2 + 1, 1.9 - p / 4, 'linear', 0), ...
   {[0, 0.8, 2], sin(reshape(1:12, 3, 2, 2)), [0.3, 1.4, 2.5]}}
  {'interp1', @(x, y, q) interp1(x, y, q, 'linear', 'extrap'), {x, y, q}, 'hessian', true}
  {'interp1', @(x, Y, q, v) interp1(x, Y, q, 'linear', v), {fliplr(x), [y; y * 1i].', q(:), 7}}
  {'interp1', @(y, q) interp1(y, q + 1), {y, q}}
  {'interp1', @(y, q) [interp1(x, y, q, 'nearest', 0), interp1(x, y, q, 'previous', 0)], {y, q}}
  {'interp1', @(x, y, q) [interp1(x, y, q, 'spline', 'extrap'), interp1(x, y, q, 'pchip', 0)], {x, y, q}}
  {'spline', @(x, y, q) spline(x, y, q), {x, [1, y, -2], q}, 'hessian', true}
  {'spline pchip', @(x, Y, q) [spline(x, Y, q), pchip(x, Y, q)], {x, [y; exp(x)], [0.1 1.2 2.5]}}
  {'spline ppval', @(x, y, q) [ppval(spline(x, y), q), spline(x(1:2), y(1:2), q)], {x(1:3), y(1:3), q}}
  {'ppval', @(q) ppval(interp1(x, [y; x].', 'spline', 'pp'), q), {[0.1 1.2 1.8]}}
  {'pchip unmkpp', @(x, Y) unmkpp(pchip(x, Y)), {x, [y; exp(x)]}, 'nargout', 2}
  {'mkpp ppval', @(x, C, q) ppval(mkpp(x, C, 2), q), {[0 1 2], Z(:, 1:3), q}}
  {'interp2', @(x, y, Z, u, v) interp2(x, y, Z, u, v, 'linear', 0), {x, 1:4, Z, q, q + 1.1}}
  {'interp2', @(Z, u, v) [interp2(Z, u, v), interp2(Z, u, v, 'nearest')], {Z, [1.2 3.7], [2.4; 1.1; 3.3]}}
  {'interp2', @(Z, u, v) [interp2(x, 1:4, Z, u, v, 'spline'), interp2(x, 1:4, Z, u, v, 'pchip')], ...
   {Z, [0.1 1.2], [2.4; 1.1]}}
};
end
