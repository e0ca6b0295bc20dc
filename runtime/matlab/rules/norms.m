% Norms, condition numbers and covariances. A norm's slope is 0 at a zero entry, and is shared among ties.

function y = norm(x, p, direction)
if nargin < 2
  p = 2;
end
if nargin < 3 && ischar(p) && (strcmpi(p, 'rows') || strcmpi(p, 'columns') || strcmpi(p, 'cols'))
  y = adjoin_norms(x, 2, 1 + strcmpi(p, 'rows'), norm(fixed(x), p));
elseif nargin > 2
  if ischar(p)
    unsupported('with two options in words', 'give the order as a number, before the direction');
  end
  y = adjoin_norms(x, p, 1 + strcmpi(direction, 'rows'), norm(fixed(x), fixed(p), direction));
elseif ischar(p) && strcmpi(p, 'fro')
  y = adjoin_length(x, norm(fixed(x), 'fro'));
elseif ischar(p) && strcmpi(p, 'inf')
  y = norm(x, Inf);
elseif ischar(p) && strcmpi(p, '-inf')
  y = norm(x, -Inf);
elseif ischar(p)
  unsupported('with this option', 'give the order as a number, or as ''fro''');
elseif isvector(x) || isempty(x)
  if ~varies(p) && surely(p == 2)
    y = adjoin_length(x, norm(fixed(x)));
  elseif ~varies(p) && surely(abs(p) == Inf)
    y = norm(fixed(x), p);
    at = distinct(adjoin_ties(abs(fixed(x)), y));
    y = adjoin_shared(y, x(at), numel(at));
  else
    y = adjoin_norms(x(:), p, 1, norm(fixed(x), fixed(p)));
  end
elseif varies(p)
  y = unsupported('in the order of a matrix norm', 'keep the order constant', norm(fixed(x), fixed(p)));
elseif p == 2
  values = svd(full(x));
  y = values(1);
elseif p == 1 || p == Inf
  dim = 1 + (p == Inf);
  sums = full(sum(abs(fixed(x)), dim));
  y = norm(sums, Inf);
  at = distinct(adjoin_ties(sums, y));
  if p == 1
    y = adjoin_shared(y, x(:, at), numel(at));
  else
    y = adjoin_shared(y, x(at, :), numel(at));
  end
else
  y = unsupported('of a matrix with an order other than 1, 2, Inf or ''fro''', 'use one of those', ...
                  norm(fixed(x), p));
end
end

function y = adjoin_shared(y, winners, count)
% y is the sum of the moduli in each of so many entries, rows or columns, which alone have derivatives.
slopes = conj(sign(fixed(winners))) / max(count, 1);
y = linear(y, winners, @(d) full(real(sum(sum(slopes .* d)))), @(w) like(real(w) * slopes, winners));
end

function y = adjoin_signs(x)
y = sign(x);
end

function y = adjoin_length(x, y)
[x, dx] = parted(x);
divisor = y + (y == 0);
if adjoin_has_plain_adjoint(x)
  y = linear(y, dx, @(d) real((x(:) / divisor)' * d(:)), @(w) real(w) * (conj(x) / divisor));
else
  % A sparse row takes room for each of its zeros.
  y = linear(y, dx, @(d) full(real(sum(conj(x(:)) / divisor .* d(:)))), @(w) real(w) * (conj(x) / divisor));
end
end

function y = adjoin_norms(x, p, dim, y)
[x, dx] = parted(full(x));
[p, dp] = parted(p);
divisor = y + (y == 0);
ratios = abs(x) ./ divisor + (x == 0);
if p == 2
  slopes = conj(x) ./ divisor;
elseif p == 1
  slopes = conj(adjoin_signs(x));
elseif p == 0
  slopes = zeros(size(x));
elseif abs(p) == Inf
  is_extreme = abs(x) == y;
  slopes = conj(sign(x)) .* is_extreme ./ sum(is_extreme, dim);
else
  slopes = conj(sign(x)) .* ratios .^ (p - 1) .* (y ~= 0);
end
slopes = like(slopes, x);
in_order = y / p .* sum(ratios .^ p .* log(ratios), dim);
y = linear(y, dx, @(d) real(sum(slopes .* d, dim)), @(w) real(w) .* slopes, ...
           dp, @(d) in_order * d, @(w) sum(in_order(:) .* w(:)));
end

function c = cond(A, p)
if isempty(A)
  c = cond(fixed(A));
elseif nargin < 2 || (~ischar(p) && ~varies(p) && p == 2)
  values = svd(A);
  c = values(1) / values(end);
else
  c = norm(A, p) * norm(inv(A), p);
end
end

function c = rcond(A)
c = unsupported('because it is an estimate', 'use 1 / cond(A, 1)', rcond(fixed(A)));
end

function C = cov(x, varargin)
is_pair = nargin > 2 || (nargin == 2 && ~isscalar(varargin{1}));
if nargin > 3 || (nargin > 1 && ischar(varargin{end}))
  unsupported('with an option for missing values', 'remove those rows first');
end
is_biased = nargin > 1 + is_pair && varargin{end} == 1;
if isrow(x)
  x = x.';
end
if is_pair
  y = varargin{1};
  if isrow(y)
    y = y.';
  end
  % Octave 7 gives the covariances of x with y, and MATLAB those of [x(:), y(:)].
  if ~isscalar(cov([0; 1], [0; 1]))
    x = [x(:), y(:)];
    y = x;
  end
end
n = size(x, 1);
x = x - sum(x, 1) / n;
if is_pair
  C = x' * (y - sum(y, 1) / n);
else
  C = x' * x;
end
C = C / max(n - ~is_biased, 1);
end

function [R, varargout] = corrcoef(x, y)
if nargin > 1
  x = [x(:), y(:)];
elseif isrow(x)
  x = x.';
end
if nargout > 1
  [~, probabilities, lowest, highest] = corrcoef(fixed(x));
  varargout = {unsupported('in its probabilities', 'compute them from the first result', probabilities), ...
               unsupported('in its bounds', 'compute them from the first result', lowest), ...
               unsupported('in its bounds', 'compute them from the first result', highest)};
end
x = x - sum(x, 1) / size(x, 1);
C = x' * x;
scales = sqrt(real(diag(C)));
R = C ./ (scales * scales.');
end
