% Factorisations. Each factor has its own tangent, so one that is not used costs nothing.

function [R, failure, order] = chol(A, varargin)
[A, dA] = parted(A);
if nargout < 2
  R = chol(A, varargin{:});
elseif nargout == 2
  [R, failure] = chol(A, varargin{:});
else
  [R, failure, order] = chol(A, varargin{:});
end
is_lower = false;
for k = (1:numel(varargin))
  is_lower = is_lower || strcmpi(varargin{k}, 'lower');
end
U = R;
if is_lower
  U = R';
  dA = dA';
end
if nargout > 2
  dA = triu(dA) + triu(dA, 1)';
  if isvector(order)
    dA = dA(order, order);
  else
    dA = order' * dA * order;
  end
end
if nargout > 1
  % After a failure the result is the factor of a leading block.
  dA = dA(1:size(U, 1), 1:size(U, 2));
  if size(U, 1) ~= size(U, 2)
    dA = unsupported('of a sparse matrix that is not positive definite', 'factor full(A)', U);
  end
end
dU = linear(U, dA, @(d) adjoin_cholesky_tangent(full(U), full(d)), ...
            @(w) adjoin_cholesky_adjoint(full(U), full(w)));
if is_lower
  R = joined(R, dU');
else
  R = joined(R, dU);
end
end

function [L, U, P, Q] = lu(A, varargin)
[A, dA] = parted(A);
if nargout < 4
  if nargout < 3 && issparse(A)
    dA = like(unsupported('of a sparse matrix without its permutations', 'ask for [L, U, P, Q]', A), A);
  end
  [L, U, P] = lu(A, varargin{:});
else
  [L, U, P, Q] = lu(A, varargin{:});
  if isvector(Q)
    dA = dA(:, Q);
  else
    dA = dA * Q;
  end
end
if isvector(P)
  dA = dA(P, :);
else
  dA = P * dA;
end
dY = linear(A, dA, @(d) adjoin_lu_tangent(full(L), full(U), full(d)), ...
            @(w) adjoin_lu_adjoint(full(L), full(U), full(w)));
if nargout < 2
  L = joined(lu(A, varargin{:}), dY);
else
  k = min(size(A));
  L = joined(L, tril(dY(:, 1:k), -1));
  U = joined(U, triu(dY(1:k, :)));
  if nargout == 2 && isvector(P)
    L(P, :) = L;
  elseif nargout == 2
    L = P' * L;
  end
end
end

function [Q, R, P] = qr(A, varargin)
if nargin > 1 && ~ischar(varargin{1}) && (varies(varargin{1}) || ~isscalar(varargin{1}))
  unsupported('with a right-hand side', 'use A \ B, or multiply B by the factor Q');
end
[A, dA] = parted(A);
[m, n] = size(A);
k = min(m, n);
if nargout < 2
  R = triu(qr(A, varargin{:}));
  basis = full(A(:, 1:k)) / full(R(1:k, 1:k));
else
  if nargout == 2
    [Q, R] = qr(A, varargin{:});
  else
    [Q, R, P] = qr(A, varargin{:});
    if isvector(P)
      dA = dA(:, P);
    else
      dA = dA * P;
    end
  end
  basis = Q(:, 1:k);
end
C = dA(:, 1:k) / R(1:k, 1:k);
M = basis' * C;
% The diagonal of R stays real.
below = M .* (tril(ones(k)) - eye(k) / 2);
spin = below - below';
if m >= n
  dR = triu(M - spin) * R(1:k, :);
else
  dR = triu(basis' * dA - spin * R);
end
R = joined(R, [dR; zeros(size(R, 1) - k, n)]);
if nargout < 2
  Q = R;
else
  dQ = C - basis * (M - spin);
  if size(Q, 2) > k && issparse(A)
    dQ = unsupported('in the full Q of a sparse matrix', 'use qr(A, 0), or factor full(A)', Q);
  elseif size(Q, 2) > k
    % A product of k reflections is fixed by its first k columns: the others are those of I + W * Z'.
    W = basis - eye(m, k);
    inverse = pinv(W(1:k, :));
    Z = W(k + 1:m, :) * inverse;
    dZ = (dQ(k + 1:m, :) - Z * dQ(1:k, :)) * inverse;
    dQ = [dQ, dQ * Z' + W * dZ'];
  end
  Q = joined(Q, dQ);
end
end

function [P, H] = hess(A)
[A, dA] = parted(A);
[P, H] = hess(A);
P = like(P, A);
H = like(H, A);
if ~isreal(A)
  dA = like(unsupported('of a complex matrix', 'give it a real one', A), A);
end
n = size(A, 1);
E = P' * dA * P;
% Each column of the rotation follows from those before it, as the zeros of H must stay.
below = zeros(n);
for j = 1:n - 2
  rest = j + 2:n;
  excess = E(rest, j) + H(rest, :) * below(:, j) - below(rest, 1:j) * H(1:j, j);
  below(rest, j + 1) = adjoin_sloped(fixed(excess), excess, 1 / H(j + 1, j));
end
spin = below - below';
H = joined(H, triu(E + H * spin - spin * H, -1));
if nargout < 2
  P = H;
else
  P = joined(P, P * spin);
end
end

function [V, D, W] = eig(A, varargin)
if isempty(A)
  [V, D, W] = deal([]);
  return
end
is_pencil = nargin > 1 && ~ischar(varargin{1});
is_vector = nargout < 2;
options = {};
for k = (1 + is_pencil:numel(varargin))
  if strcmp(varargin{k}, 'vector') || strcmp(varargin{k}, 'matrix')
    is_vector = strcmp(varargin{k}, 'vector');
  else
    options = [options, varargin(k)];
  end
end
if is_pencil
  [V, values] = adjoin_pencil(full(A), full(varargin{1}), options);
  if nargout > 2
    [~, ~, W] = eig(fixed(A), fixed(varargin{1}), options{:});
    W = unsupported('in the left vectors of a pencil', 'use the rows of inv(B * V)', W);
  end
else
  [A, dA] = parted(full(A));
  if nargout < 2 && isempty(options)
    [values, V, inverse] = adjoin_spectrum(A);
    values = like(values, diag(A));
    V = adjoin_eigenvalues(values, like(V, A), like(inverse, A), dA);
    if ~is_vector
      V = diag(V);
    end
    return
  elseif nargout < 3
    [V, D] = eig(A, options{:});
  else
    [V, D, W] = eig(A, options{:});
  end
  V = like(V, A);
  values = diag(like(D, A));
  if nargout > 2
    W = adjoin_unit_vectors(like(W, A), conj(values), W \ dA');
  end
  left = inv(V) * dA;
  values = joined(values, sum(left .* V.', 2));
  V = adjoin_unit_vectors(V, fixed(values), left);
end
if is_vector
  D = values;
else
  D = diag(values);
end
if nargout < 2
  V = D;
end
end

function values = adjoin_eigenvalues(values, V, inverse, dA)
values = linear(values, dA, @(d) sum((inverse * d) .* V.', 2), @(w) inverse.' * (w .* V.'));
end

function [values, V, inverse] = adjoin_spectrum(A)
[V, D] = eig(A);
values = diag(D);
inverse = inv(V);
end

function V = adjoin_unit_vectors(V, values, left)
dV = V * adjoin_across_gaps(left * V, values.' - values);
dV = dV - V .* real(sum(conj(V) .* dV, 1));
V = joined(V, adjoin_phased(V, dV));
end

function F = adjoin_across_gaps(F, gaps)
% A gap of zero makes infinite only the derivatives of the vectors that it separates.
I = full(eye(size(F)));
F = adjoin_sloped(fixed(F), F, (1 - I) ./ (gaps .* (1 - I) + I));
end

function dV = adjoin_phased(V, dV)
% LAPACK leaves one entry of each complex vector real.
if ~isreal(V)
  [~, row] = max(abs(V) .* (imag(V) == 0), [], 1);
  at = row + size(V, 1) * (0:size(V, 2) - 1);
  dV = dV - 1i * V .* imag(dV(at) ./ (V(at) + (V(at) == 0)));
end
end

function [V, values] = adjoin_pencil(A, B, options)
[A, dA] = parted(A);
[B, dB] = parted(B);
[V, D] = eig(A, B, options{:});
V = like(V, A);
values = diag(like(D, A));
% Where B is singular, A * v takes the place of B * v.
is_finite = isfinite(values);
finite = values;
finite(~is_finite) = 0;
BV = B * V;
left = inv(BV + (A * V) .* ~is_finite.');
dBV = dB * V;
change = dA * V - dBV .* finite.';
values = joined(values, sum(left .* change.', 2) .* is_finite);
dV = V * adjoin_across_gaps(left * change, is_finite .* finite.' - finite - ~is_finite);
if nnz(A - A') + nnz(B - B') == 0 && all(abs(sum(conj(V) .* BV, 1) - 1) < sqrt(eps(class(V))))
  % A definite pencil's vectors have v' * B * v = 1,
  dV = adjoin_phased(V, dV - V .* real(sum(conj(V) .* dBV, 1) / 2 + sum(conj(BV) .* dV, 1)));
elseif isreal(V)
  % and the largest entry of any other's is 1 or -1.
  [~, row] = max(abs(V), [], 1);
  at = row + size(V, 1) * (0:size(V, 2) - 1);
  dV = dV - V .* (dV(at) ./ V(at));
else
  dV = unsupported('in the complex vectors of a pencil that is not definite', 'use eig(B \ A)', V);
end
V = joined(V, dV);
end

function [U, S, V] = svd(A, varargin)
[A, dA] = parted(full(A));
if nargout < 2
  [U, S, V] = adjoin_thin_svd(A);
  U = joined(diag(S), real(sum(conj(U) .* (dA * V), 1)).');
else
  [U, S, V] = svd(A, varargin{:});
  [m, n] = size(A);
  k = min(m, n);
  U1 = U(:, 1:k);
  V1 = V(:, 1:k);
  s = diag(S(1:k, 1:k));
  dAV = dA * V1;
  ds = real(sum(conj(U1) .* dAV, 1));
  P = U1' * dAV;
  stretch = adjoin_across_gaps((P + P') / 2, s.' - s);
  spin = adjoin_across_gaps((P - P') / 2, s.' + s);
  if ~isreal(A)
    spin = spin + diag(adjoin_sloped(s, 1i * imag(diag(P)), 0.5 ./ s));
  end
  dU = U1 * (stretch + spin);
  dV = V1 * (stretch - spin);
  if m > n
    dU = dU + adjoin_sloped(U1, dAV - U1 * P, 1 ./ s.');
  elseif m < n
    dV = dV + adjoin_sloped(V1, dA' * U1 - V1 * P', 1 ./ s.');
  end
  if ~isreal(A)
    % LAPACK leaves the first row of the smaller factor real.
    if m >= n
      phase = imag(dV(1, :) ./ (V1(1, :) + (V1(1, :) == 0)));
    else
      phase = imag(dU(1, :) ./ (U1(1, :) + (U1(1, :) == 0)));
    end
    dU = dU - 1i * U1 .* phase;
    dV = dV - 1i * V1 .* phase;
  end
  if size(U, 2) > k
    dU = [dU, adjoin_completion(dA, U1, dU, U(:, k + 1:m))];
  end
  if size(V, 2) > k
    dV = [dV, adjoin_completion(dA', V1, dV, V(:, k + 1:n))];
  end
  dS = zeros(size(S));
  dS((0:k - 1) * (size(S, 1) + 1) + 1) = ds;
  U = joined(U, dU);
  S = joined(S, dS);
  V = joined(V, dV);
end
end

function dN = adjoin_completion(A, U, dU, N)
% The tangent of the columns N that complete the singular vectors U of a tall A. One real column is fixed by
% the others. More come from LAPACK's reflections: those of qr if A is tall enough, or else those that make
% it bidiagonal. Where neither gives N, its derivative is NaN.
[m, n] = size(A);
dN = -U * (dU' * N);
if m > n + 1 || ~isreal(N)
  if m < floor(1.6 * n) && isreal(N)
    [P, ~] = hess(A' * A);
    A = A * P;
  end
  [Q, ~] = qr(A);
  if norm(fixed(Q(:, n + 1:m)) - N, 'fro') < sqrt(eps(class(N)))
    dN = Q(:, n + 1:m);
  else
    dN = adjoin_sloped(N, dN, NaN);
  end
end
end

function [U, S, V] = adjoin_thin_svd(A)
[U, S, V] = svd(A, 'econ');
end

function [G, s] = givens(x, y)
if ~isreal(x) || ~isreal(y)
  unsupported('of complex numbers', 'write the rotation out');
end
[c, s] = givens(fixed(x), fixed(y));
% The length has whichever sign the library chose.
r = sign(c * fixed(x) + s * fixed(y)) * hypot(x, y);
c = joined(c, x / r);
s = joined(s, y / r);
if nargout == 2
  G = c;
else
  G = [c, s; -s, c];
end
end

function [x, h] = mgorth(x, V)
x = x(:);
h = zeros(1, size(V, 2) + 1);
for k = 1:size(V, 2)
  h(k) = V(:, k)' * x;
  x = x - h(k) * V(:, k);
end
h(end) = norm(x);
if h(end) > 0
  x = x / h(end);
end
end
