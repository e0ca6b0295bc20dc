% Linear systems, inverses and determinants. Octave 7 fails at A' \ B if both are complex and A is not square,
% so that is written (B' / A)'.

function X = mldivide(A, B)
if isscalar(A)
  X = B ./ A;
else
  if size(A, 1) < size(A, 2)
    A = like(A .* adjoin_used_columns(fixed(A)), A);
  end
  if varies(A)
    X = adjoin_divided(A, B);
  elseif size(A, 1) == size(A, 2)
    X = linear(B, @(d) A \ d, @(w) A.' \ w);
  else
    X = linear(B, @(d) A \ d, @(w) (w.' / A).');
  end
end
end

function X = adjoin_divided(A, B)
[A, dA] = parted(A);
[B, dB] = parted(B);
X = A \ B;
if size(A, 1) == size(A, 2)
  dX = linear(X, dB - like(dA * X, B), @(d) A \ d, @(w) A.' \ w);
else
  E = dB - dA * X;
  % The residual turns with the range of A.
  turn = dA' * (B - A * X);
  Q = [];
  R = 0;
  if size(A, 1) > size(A, 2) && ~issparse(A)
    [Q, R] = qr(A, 0);
  end
  if rcond(R) > 1e3 * eps(class(R))
    dX = linear(X, E, @(d) R \ (Q' * d), @(w) conj(Q * (R' \ conj(w))), ...
                turn, @(d) R \ (R' \ d), @(w) conj(R \ (R' \ conj(w))));
  else
    % A solution of least norm also turns with the null space.
    Z = dA' * (X' / A)';
    E = E - A * Z + linear(E, turn, @(d) (d' / A)', @(w) conj(A) \ w);
    dX = Z + linear(X, E, @(d) A \ d, @(w) (w.' / A).');
  end
end
X = joined(X, dX);
end

function used = adjoin_used_columns(A)
used = adjoin_used_columns(fixed(A));
end

function X = mrdivide(B, A)
if isscalar(A)
  X = B ./ A;
elseif ~varies(A) && size(A, 1) == size(A, 2)
  X = linear(B, @(d) d / A, @(w) w / A.');
else
  X = (A.' \ B.').';
end
end

function [X, reciprocal] = linsolve(A, B, options)
if nargout > 1
  if nargin < 3
    [~, reciprocal] = linsolve(fixed(A), fixed(B));
  else
    [~, reciprocal] = linsolve(fixed(A), fixed(B), fixed(options));
  end
  reciprocal = unsupported('in its estimate of the condition', 'use 1 / cond(A, 1)', reciprocal);
end
if nargin > 2
  options = fixed(options);
  if isfield(options, 'UT') && options.UT
    A = triu(A);
  elseif isfield(options, 'LT') && options.LT
    A = tril(A);
  end
  if isfield(options, 'TRANSA') && options.TRANSA
    A = A';
  end
end
X = A \ B;
end

function [X, deviations, variance, S] = lscov(A, B, V)
if nargin > 2 && isvector(V)
  A = sqrt(V(:)) .* full(A);
  B = sqrt(V(:)) .* full(B);
elseif nargin > 2 && ~isempty(V)
  L = chol(V)';
  A = L \ A;
  B = L \ B;
end
X = A \ B;
if nargout > 1
  residual = B - A * X;
  variance = real(sum(conj(residual) .* residual, 1)) / (size(A, 1) - size(A, 2));
  P = pinv(full(A));
  S = P * P';
  deviations = sqrt(real(diag(S)) * variance);
  if nargout > 3
    S = S * variance;
  end
end
end

function [Y, reciprocal] = inv(A)
[A, dA] = parted(A);
if nargout < 2
  Y = inv(A);
else
  [Y, reciprocal] = inv(A);
  reciprocal = unsupported('in its estimate of the condition', 'use 1 / cond(A, 1)', reciprocal);
end
Y = linear(Y, dA, @(d) -(Y * d * Y), @(w) -(Y.' * w * Y.'));
end

function [Y, is_regular] = adjoin_inverse(A)
[A, dA] = parted(A);
[Y, is_regular] = adjoin_inverse(A);
Y = linear(like(Y, A), dA, @(d) -(Y * d * Y), @(w) -(Y.' * w * Y.'));
end

function Y = pinv(A, varargin)
% The rank is taken to stay as it is, since the result jumps where it does not.
if isempty(A)
  Y = pinv(fixed(A));
  return
end
[A, dA] = parted(A);
if nargin < 2
  Y = pinv(A);
else
  Y = pinv(A, fixed(varargin{1}));
  if rank(A, fixed(varargin{1})) < rank(A)
    dA = like(unsupported('with a tolerance that drops singular values', 'truncate svd''s results', A), A);
  end
end
YdA = Y * dA;
Z = YdA' * Y;
Y = joined(Y, (Y * Y') * (dA - A * YdA)' - YdA * Y + Z - (Y * A) * Z);
end

function [d, reciprocal] = det(A)
[A, dA] = parted(A);
if nargout < 2
  d = det(A);
else
  [d, reciprocal] = det(A);
  reciprocal = unsupported('in its estimate of the condition', 'use 1 / cond(A, 1)', reciprocal);
end
C = like(adjoin_cofactors(full(A), d), A);
d = linear(d, dA, @(e) C(:).' * e(:), @(w) w .* C);
end

function [shift, count, scales, volume] = adjoin_regulariser(A)
[shift, count, scales, volume] = adjoin_regulariser(fixed(A));
end

function X = sylvester(A, B, C)
[A, dA] = parted(A);
[B, dB] = parted(B);
[C, dC] = parted(C);
X = like(sylvester(A, B, C), C);
X = linear(X, dC - dA * X - X * dB, @(d) sylvester(A, B, d), @(w) sylvester(A.', B.', w));
end

function X = adjoin_tridiagonal(below, middle, above, B)
% By diagonals, since the adjoint of the matrix itself would be dense.
X = like(adjoin_tridiagonal(fixed(below), fixed(middle), fixed(above), fixed(B)), B);
n = size(X, 1);
residual = B - middle .* X - [0; below] .* X([1, 1:n - 1], :) - [above; 0] .* X([2:n, n], :);
X = linear(X, residual, @(d) adjoin_tridiagonal(below, middle, above, d), ...
           @(w) adjoin_tridiagonal(above, middle, below, w));
end

function E = expm(A)
% Scaling and squaring of the [13/13] Pade approximant. Its derivative is the Frechet derivative to the same
% backward error, and reuses the powers (Al-Mohy and Higham, 2009).
if isscalar(A)
  E = exp(A);
else
  [balancing, squarings] = adjoin_exponent_scales(fixed(A));
  balancing = like(balancing, A);
  A = full(A) .* (balancing / 2 ^ squarings);
  I = eye(size(A));
  A2 = A * A;
  A4 = A2 * A2;
  A6 = A2 * A4;
  odd = A * (A6 * (A6 + 16380 * A4 + 40840800 * A2) + 33522128640 * A6 + 10559470521600 * A4 ...
             + 1187353796428800 * A2 + 32382376266240000 * I);
  even = A6 * (182 * A6 + 960960 * A4 + 1323241920 * A2) + 670442572800 * A6 + 129060195264000 * A4 ...
         + 7771770303897600 * A2 + 64764752532480000 * I;
  [below, d_below] = parted(even - odd);
  [above, d_above] = parted(even + odd);
  E = like(below \ above, A);
  E = linear(E, d_above - d_below * E, @(d) below \ d, @(w) below.' \ w);
  for k = 1:squarings
    E = like(E * E, A);
  end
  E = E ./ balancing;
end
end

function [balancing, squarings] = adjoin_exponent_scales(A)
[balancing, squarings] = adjoin_exponent_scales(fixed(A));
end

function X = sqrtm(A)
X = sqrtm(fixed(A));
X = linear(X, A, @(d) sylvester(X, X, d), @(w) sylvester(X.', X.', w));
end

function X = logm(A)
X = logm(fixed(A));
X = linear(X, A, @(d) adjoin_logarithm_slope(A, d), @(w) adjoin_logarithm_slope(A.', w));
end

function L = adjoin_logarithm_slope(A, E)
% Eigenvectors have no derivative where eigenvalues repeat.
L = adjoin_logarithm_by_roots(A, E);
end

function Z = null(A, varargin)
Z = unsupported('because its basis is arbitrary', 'use the projector eye(size(A, 2)) - pinv(A) * A', ...
                null(fixed(A), varargin{:}));
end

function Q = orth(A, varargin)
Q = unsupported('because its basis is arbitrary', 'use qr(A, 0), or the projector A * pinv(A)', ...
                orth(fixed(A), varargin{:}));
end

function Y = cholinv(A)
Y = chol2inv(chol(A));
end

function Y = chol2inv(R)
Y = inv(triu(R));
Y = Y * Y';
end
