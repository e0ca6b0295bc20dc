% Operators, parts of complex numbers, and conversions.

function C = mtimes(A, B, varargin)
if nargin > 2
  C = mtimes(A * B, varargin{:});
elseif surely(isscalar(A)) || surely(isscalar(B))
  C = A .* B;
else
  conforms = surely(~isscalar(A) && ~isscalar(B)) || ...
             surely(ismatrix(A) && ismatrix(B) && size(A, 2) == size(B, 1));
  C = linear(fixed(A) * fixed(B), A, @(d) d * B, @(w) adjoin_of_factor(w, A, B, conforms, true), ...
             B, @(d) A * d, @(w) adjoin_of_factor(w, B, A, conforms, false));
end
end

function Y = mpower(A, p)
if surely(isscalar(A) && isscalar(p))
  Y = A .^ p;
elseif ~varies(p) && surely(p == 2)
  Y = A * A;
elseif surely(~isscalar(p))
  Y = joined(fixed(A) ^ fixed(p), expm(log(A) * p));
elseif surely(~isscalar(A))
  Y = joined(fixed(A) ^ fixed(p), adjoin_matrix_power(A, p));
elseif isscalar(A) && isscalar(p)
  Y = A .^ p;
else
  % Rare, and long if it were inlined.
  Y = joined(fixed(A) ^ fixed(p), deferred(@mpower, A, p));
end
end

function Y = adjoin_matrix_power(A, p)
if varies(p) || p ~= round(p) || ~isreal(p)
  Y = expm(p * logm(A));
else
  if p < 0
    A = inv(A);
  end
  Y = eye(size(A));
  left = abs(p);
  while left > 0
    if mod(left, 2) == 1
      Y = Y * A;
    end
    left = floor(left / 2);
    if left > 0
      A = A * A;
    end
  end
end
end

function y = ldivide(a, b)
y = b ./ a;
end

function y = uplus(x)
y = x;
end

function y = transpose(x)
if surely(isscalar(x))
  y = x;
else
  y = linear(x, @(d) d.', @(w) w.');
end
end

function y = ctranspose(x)
if surely(isscalar(x) && isreal(x))
  y = x;
else
  y = linear(x, @(d) d', @(w) w');
end
end

function y = colon(first, step, last)
% The end only decides how many elements there are.
if nargin == 2
  y = fixed(first):fixed(step);
  y = linear(y, real(first), @(d) expanded(d, y), @(w) sum(w, 2));
else
  y = fixed(first):fixed(step):fixed(last);
  y = linear(y, real(first), @(d) expanded(d, y), @(w) sum(w, 2), ...
             real(step), @(d) d * (0:numel(y) - 1), @(w) w * (0:numel(y) - 1).');
end
end

function y = real(x)
if surely(isreal(x))
  y = x;
else
  y = linear(x, @(d) real(d), @(w) real(w));
end
end

function y = imag(x)
y = linear(x, @(d) imag(d), @(w) -1i * real(w));
end

function y = conj(x)
if surely(isreal(x))
  y = x;
else
  y = linear(x, @(d) conj(d), @(w) conj(w));
end
end

function y = abs(x)
% The slope at 0 is 1.
y = abs(fixed(x));
if ~adjoin_has_plain_adjoint(x) && issparse(x)
  % The slope less 1 is sparse.
  excess = conj(sign(fixed(x))) - (y ~= 0);
  y = linear(y, x, @(d) real(d + excess .* d), @(w) real(w) + excess .* real(w));
elseif surely(isreal(x))
  y = linear(y, x, @(d) d .* (1 - 2 * (x < 0)), @(w) w .* (1 - 2 * (x < 0)));
else
  slope = conj(sign(fixed(x))) + (y == 0);
  y = linear(y, x, @(d) real(slope .* d), @(w) slope .* real(w));
end
end

function z = complex(a, b)
if nargin == 1
  z = joined(complex(fixed(a)), a);
else
  z = complex(fixed(a), fixed(b));
  z = linear(z, real(a), @(d) expanded(d, z), @(w) reduced(real(w), a), ...
             real(b), @(d) expanded(1i * d, z), @(w) reduced(-imag(w), b));
end
end

function y = double(x)
y = linear(x, @(d) double(d), @(w) w);
end

function y = single(x)
y = joined(single(fixed(x)), x);
end

function y = full(x)
y = linear(x, @(d) full(d), @(w) w);
end

function y = cast(x, varargin)
options = fixed(varargin);
y = cast(fixed(x), options{:});
if isfloat(y)
  y = joined(like(y, x), x);
end
end

function y = merge(mask, a, b)
if ~isscalar(mask)
  y = merge(fixed(mask), fixed(a), fixed(b));
  y = linear(y, a, @(d) merge(mask, d, 0), @(w) reduced(merge(mask, w, 0), a), ...
             b, @(d) merge(mask, 0, d), @(w) reduced(merge(mask, 0, w), b));
elseif mask
  y = a;
else
  y = b;
end
end

function y = ifelse(mask, a, b)
y = merge(mask, a, b);
end
