% Polynomials.

function [y, delta] = polyval(p, x, S, mu)
if nargin > 3
  x = (x - mu(1)) / mu(2);
end
if ~isvector(p) && ~isempty(p)
  unsupported('of a matrix of coefficients', 'give them as a vector');
end
y = adjoin_horner(p, x);
if nargout > 1
  E = x(:) .^ (numel(p) - 1:-1:0) / S.R;
  delta = reshape(sqrt(1 + sum(E .* conj(E), 2)), size(x)) * (S.normr / sqrt(fixed(S.df)));
end
end

function y = adjoin_horner(p, x)
[p, dp] = parted(p);
[x, dx] = parted(x);
n = numel(p);
y = like(adjoin_horner(p, x), x);
slope = like(adjoin_horner(reshape(p(1:n - 1), 1, []) .* (n - 1:-1:1), x), x);
y = linear(y, dp, @(d) like(adjoin_horner(d, x), x), @(w) reshape(adjoin_moments(w, x, n), size(p)), ...
           dx, @(d) slope .* d, @(w) slope .* w);
end

function Y = polyvalm(p, A)
I = eye(size(A));
Y = zeros(size(A));
for k = 1:numel(p)
  Y = Y * A + p(k) * I;
end
end

function q = polyder(p, other)
if isempty(p) && nargin == 1
  q = polyder(fixed(p));
  return
end
if nargin > 1
  p = convn(p(:), other(:));
end
n = numel(p);
if n < 2
  q = 0;
else
  q = reshape(p(1:n - 1), 1, []) .* (n - 1:-1:1);
end
end

function q = polyint(p, constant)
if isempty(p) && nargin == 1
  q = polyint(fixed(p));
  return
end
if nargin < 2
  constant = 0;
end
q = [reshape(p, 1, []) ./ (numel(p):-1:1), constant];
end

function c = poly(x)
c = poly(fixed(x));
if isvector(x)
  product = [1, zeros(1, numel(x))];
  for k = 1:numel(x)
    product = product - x(k) * [0, product(1:end - 1)];
  end
  c = joined(c, product);
else
  % The coefficients of the adjugate of t * I - x, which exist even if x has too few eigenvectors.
  [A, dA] = parted(x);
  dc = zeros(size(c));
  B = zeros(size(A));
  for k = 1:size(A, 1)
    B = A * B + c(k) * eye(size(A));
    dc(k + 1) = -sum(sum(B.' .* dA));
  end
  c = joined(c, dc);
end
end

function r = roots(p)
[p, dp] = parted(p);
r = roots(p);
n = numel(p);
slope = adjoin_horner(reshape(p(1:n - 1), 1, []) .* (n - 1:-1:1), r);
r = adjoin_sloped(r, adjoin_horner(dp, r), -1 ./ slope);
end

function [p, S, mu] = polyfit(x, y, n)
n = fixed(n);
if islogical(n)
  unsupported('with a mask of powers', 'solve for those powers with \');
end
if nargout == 2
  [~, S] = polyfit(fixed(x), fixed(y), n);
elseif nargout > 2
  [~, S, mu] = polyfit(fixed(x), fixed(y), n);
  mu = reshape([mean(x(:)), std(x(:))], size(mu));
  x = (x - mu(1)) / mu(2);
end
if numel(x) <= n
  unsupported('with fewer points than coefficients', 'lower the degree');
end
powers = ones(numel(x), n + 1);
for k = n:-1:1
  powers(:, k) = x(:) .* powers(:, k + 1);
end
% With columns of one size, the rank is not mistaken where x is large.
scales = 2 .^ nextpow2(max(abs(fixed(powers)), [], 1));
p = ((powers ./ scales) \ y(:)).' ./ scales;
if nargout > 1
  [~, R] = qr(powers, 0);
  if norm(fixed(R) - S.R, 1) > sqrt(eps(class(R))) * norm(S.R, 1)
    % Octave 7 gives the factor of the pivoted columns.
    [~, R, ~] = qr(powers, 0);
  end
  fitted = powers * p.';
  S.R = R;
  S.normr = norm(y(:) - fitted);
  if isfield(S, 'yf')
    S.yf = reshape(fitted, size(S.yf));
    S.X = powers;
    S.C = inv(R) * inv(R)';
  end
  if isfield(S, 'rsquared')
    S.rsquared = 1 - (S.normr / norm(y(:) - mean(y(:)))) ^ 2;
  end
end
end
