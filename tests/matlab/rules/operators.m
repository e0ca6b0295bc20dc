function cases = operators()
%OPERATORS Cases for the operators, the table of elementary functions, and conversions.
A = [2, 0.3, -0.4; 0.5, 3, 0.2; -0.1, 0.7, 4];
B = [0.4, -1.2; 0.9, 0.3; -0.6, 1.5];
u = [0.3, 0.6, 0.8];
cases = {
  {'plus minus times rdivide ldivide uminus uplus power', ...
   @(a, b, s) {a + b, s - a, a .* b, a ./ b, a .\ s, -b, +a, a .^ b, b .^ 3, 2 .^ s}, {u, B(:, 1), 1.3}, ...
   'hessian', true}
  {'sqrt cbrt exp expm1 log log2 log10 log1p erf erfc gamma gammaln lgamma', ...
   @(x) [sqrt(x); cbrt(x); exp(x); expm1(x); log(x); log2(x); log10(x); log1p(x); erf(x); erfc(x); ...
         gamma(x - 2); gammaln(x); lgamma(x + 200)], {u}, 'hessian', true}
  {'sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh', ...
   @(x) [sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); sinh(x); cosh(x); tanh(x); asinh(x); ...
         acosh(1 + x); atanh(x)], {u}}
  {'atan2 mod rem', @(a, b) [atan2(a, b), mod(7 * a, b), rem(7 * a, b)], {u, [0.47; -0.83]}}
  {'mtimes transpose ctranspose', @(A, B, s) {A * B, s * B, B.' * s, B' * A(:, 1), mtimes(A, A, B)}, ...
   {A, B, 1.3}, 'hessian', true}
  {'mtimes', @(A, B, u) {B' * B, B * B.', B' * A, (1i * B.') * A', u * u', u' * u}, ...
   {A, B, u}, 'hessian', true}
  {'mtimes', @(x) {x(x > 0.7) * x, x * x(x > 0.7), x(x > 0.5).' * x(x > 0), x(x > 0.7) * x(x > 0.7)}, {u}, ...
   'hessian', true}
  {'mpower', @(A, s) {s ^ s, A ^ 2, A ^ 5, A ^ -2, A ^ 0, s(s > 0) ^ 3, A(A(:, 1) < 9, :) ^ 3}, {A, 1.3}}
  {'mpower', @(A, s) {A ^ 0.5, A ^ s, s ^ A}, {A, 1.3}}
  {'colon', @(a, s, b) {a:b, a:s:b, b:a}, {0.2, 0.7, 3.9}}
  {'real imag conj abs complex ctranspose mtimes', @complex_parts, {B(1:2, :), A(1:2, 1:2)}, 'hessian', true}
  {'abs double single full cast', ...
   @(x) {abs(x), double(x), full(sparse(x)), cast(x, 'double'), double(cast(10 * x, 'int8'))}, {B / 1.07}}
  {'single', @(x) double(single(x - 0.5)), {0.5}}
  {'merge ifelse', @(x, s) {merge(x > 0, x, s), ifelse(s > 0, x, s), merge(s < 0, x, s)}, {B, 1.3}}
};
end

function y = complex_parts(a, b)
z = complex(a, b) .* complex(b(1), a) + complex(a);
y = [real(z), imag(z), imag(conj(z) * z), abs(z), real(z' * z.')];
end
