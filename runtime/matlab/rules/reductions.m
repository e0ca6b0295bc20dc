% Sums, products, extremes, statistics, differences and sorting.

function y = sum(x, varargin)
if nargin > 1 && ischar(varargin{end})
  if strcmp(varargin{end}, 'omitnan') || strcmp(varargin{end}, 'omitmissing')
    x(isnan(x)) = 0;
  elseif nargin > 2 && (any(strcmp(varargin, 'omitnan')) || any(strcmp(varargin, 'omitmissing')))
    unsupported('with these options', 'give ''omitnan'' last');
  end
end
if surely(isscalar(x)) && nargin == 1
  y = x;
elseif adjoin_has_plain_adjoint(x)
  y = linear(x, @(d) sum(d, varargin{:}), @(w) expanded(w, x));
else
  y = linear(x, @(d) sum(d, varargin{:}), @(w) like(adjoin_spread(w, size(x), issparse(x)), x));
end
end

function y = sumsq(x, varargin)
y = sum(adjoin_squared(x), varargin{:});
end

function y = prod(x, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
[x, dx] = parted(x);
options = fixed(varargin);
y = prod(x, options{:});
magnitude = abs(y(:));
if isempty(x) || (~issparse(x) && all(magnitude >= realmin & magnitude < Inf))
  y = joined(y, y .* sum(dx ./ x, options{:}));
else
  x = full(x);
  after = adjoin_backwards(adjoin_before(adjoin_backwards(x, dim), dim), dim);
  y = joined(y, sum(like(adjoin_before(x, dim) .* after, x) .* dx, dim));
end
end

function y = cumsum(x, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
y = linear(x, @(d) cumsum(d, dim), @(w) adjoin_backwards(cumsum(adjoin_backwards(w, dim), dim), dim));
end

function y = cumprod(x, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
y = cumprod(fixed(x), dim);
magnitude = abs(y(:));
if all(magnitude >= realmin & magnitude < Inf)
  y = joined(y, y .* cumsum(x ./ fixed(x), dim));
else
  % With no division: each pass doubles the number of factors in an element.
  sz = [size(x), ones(1, dim - ndims(x))];
  pages = reshape(full(x), prod(sz(1:dim - 1)), sz(dim), prod(sz(dim + 1:end)));
  gap = 1;
  while gap < sz(dim)
    pages(:, gap + 1:end, :) = pages(:, gap + 1:end, :) .* pages(:, 1:end - gap, :);
    gap = 2 * gap;
  end
  y = joined(y, reshape(pages, size(y)));
end
end

function [y, positions] = max(x, varargin)
if nargin == 2
  y = adjoin_either(max(fixed(x), fixed(varargin{1})), x, varargin{1});
else
  [y, positions] = adjoin_winner(@max, x, varargin{:});
end
end

function [y, positions] = min(x, varargin)
if nargin == 2
  y = adjoin_either(min(fixed(x), fixed(varargin{1})), x, varargin{1});
else
  [y, positions] = adjoin_winner(@min, x, varargin{:});
end
end

function y = adjoin_either(y, a, b)
% A tie is shared equally. A loser's derivative counts for nothing, even if it is not finite.
share = double(a == y);
share(a == b) = 0.5;
share = like(share, y);
y = linear(y, a, @(d) masked(share .* d, share), @(w) reduced(masked(share .* w, share), a), ...
           b, @(d) masked((1 - share) .* d, 1 - share), @(w) reduced(masked((1 - share) .* w, 1 - share), b));
end

function [y, positions] = adjoin_winner(extreme, x, other, varargin)
if nargin > 2 && ~isempty(other)
  unsupported('of two arrays with an option', 'leave the option out');
end
if nargin > 3 && surely(strcmp(varargin{end}, 'omitnan'))
  [x, dim] = adjoin_direction(x, varargin{1:end - 1});
else
  [x, dim] = adjoin_direction(x, varargin{:});
end
if nargin == 2
  [y, positions] = extreme(fixed(x));
else
  [y, positions] = extreme(fixed(x), [], dim);
end
if surely(isscalar(y))
  y = joined(y, x(positions));
else
  y = adjoin_picked(y, x, adjoin_indices(x, positions, dim));
end
end

function [y, positions] = cummax(x, varargin)
[y, positions] = adjoin_running(@cummax, x, varargin{:});
end

function [y, positions] = cummin(x, varargin)
[y, positions] = adjoin_running(@cummin, x, varargin{:});
end

function [y, positions] = adjoin_running(extreme, x, varargin)
% MATLAB gives no positions. The winner so far is the last element that changed the extreme.
[x, dim] = adjoin_direction(x, varargin{:});
y = extreme(fixed(x), dim);
places = reshape(1:size(x, dim), [ones(1, dim - 1), size(x, dim), 1]) + zeros(size(x));
before = reshape(y(adjoin_offsets(size(x), max(places - 1, 1), dim)), size(x));
positions = like(max(cummax(places .* (y ~= before & ~isnan(y)), dim), 1), x);
y = joined(y, adjoin_selected(x, adjoin_indices(x, positions, dim)));
end

function y = mean(x, varargin)
if isempty(x)
  % The interpreters differ in the size of this.
  y = mean(fixed(x), varargin{:});
  return
end
[x, dim] = adjoin_direction(x, varargin{:});
if nargin == 1
  y = sum(x) ./ size(x, dim);
else
  y = sum(x, dim) ./ size(x, dim);
end
end

function y = median(x, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
y = median(fixed(x), dim);
if ~isempty(x)
  sorted = sort(x, dim);
  middle = (size(x, dim) + 1) / 2;
  y = joined(y, (adjoin_slice(sorted, floor(middle), dim) + adjoin_slice(sorted, ceil(middle), dim)) / 2);
end
end

function [y, centre] = var(x, weights, varargin)
if nargin < 2 || isempty(weights)
  weights = 0;
end
if nargin < 3 && isempty(x) && ismatrix(x) && ~any(size(x))
  x = x(:);
end
[x, dim] = adjoin_direction(x, varargin{:});
count = size(x, dim);
if isscalar(weights)
  centre = sum(x, dim) ./ count;
  y = sum(adjoin_squared(x - centre), dim) ./ (count - (weights == 0 && count > 1));
else
  weights = reshape(weights ./ sum(weights), [ones(1, dim - 1), count, 1]);
  centre = sum(weights .* x, dim);
  y = sum(weights .* adjoin_squared(x - centre), dim);
end
end

function [y, centre] = std(varargin)
[y, centre] = var(varargin{:});
y = adjoin_root(y);
end

function y = rms(x, varargin)
y = adjoin_root(mean(adjoin_squared(x), varargin{:}));
end

function y = vecnorm(x, p, varargin)
if isempty(x) && nargin == 1
  y = vecnorm(fixed(x));
  return
end
[x, dim] = adjoin_direction(x, varargin{:});
if nargin < 2 || isempty(p) || (~varies(p) && p == 2)
  y = adjoin_root(sum(adjoin_squared(x), dim));
elseif p == Inf
  y = max(abs(x), [], dim);
elseif p == -Inf
  y = min(abs(x), [], dim);
elseif p == 0
  y = sum(x ~= 0, dim);
else
  y = sum(abs(x) .^ p, dim) .^ (1 ./ p);
end
end

function y = dot(a, b, varargin)
if nargin == 2 && isvector(a) && isvector(b)
  y = like(a(:)' * b(:), 0);
else
  options = fixed(varargin);
  y = joined(dot(fixed(a), fixed(b), options{:}), sum(conj(a) .* b, options{:}));
end
end

function y = cross(a, b, dim)
if nargin == 2 && numel(a) == 3 && numel(b) == 3
  if surely(size_equal(a, b))
    y = a([2, 3, 1]) .* b([3, 1, 2]) - a([3, 1, 2]) .* b([2, 3, 1]);
  else
    y = cross(fixed(a), fixed(b));
    y = joined(y, cross(reshape(a, size(y)), reshape(b, size(y)), adjoin_leading(y)));
  end
else
  if nargin == 2
    dim = find(size(a) == 3, 1);
  end
  if isempty(dim) || size(a, dim) ~= 3 || size(b, dim) ~= 3
    unsupported('of vectors that do not have three elements', 'append the zeros');
  end
  y = like(adjoin_slice(a, [2, 3, 1], dim) .* adjoin_slice(b, [3, 1, 2], dim) - ...
           adjoin_slice(a, [3, 1, 2], dim) .* adjoin_slice(b, [2, 3, 1], dim), a);
end
end

function y = diff(x, order, varargin)
if nargin < 2 || isempty(order)
  order = 1;
end
order = fixed(order);
[x, dim] = adjoin_direction(x, varargin{:});
options = fixed(varargin);
y = diff(fixed(x), order, options{:});
if size(x, dim) <= order
  % Without a dimension, the interpreters go on along another one, and disagree on which.
  if ~isempty(y)
    y = unsupported('to an order that uses up the first dimension', 'give the dimension', y);
  end
elseif surely(order == 1 && iscolumn(x) && dim == 1)
  y = linear(y, x, @(d) diff(d), @(w) -diff([0; w; 0]));
elseif surely(order == 1 && isrow(x) && dim == 2)
  y = linear(y, x, @(d) diff(d), @(w) -diff([0, w, 0]));
else
  y = linear(y, x, @(d) diff(d, order, dim), ...
             @(w) like((-1) ^ order * diff(adjoin_bordered(w, order, dim), order, dim), x));
end
end

function y = trapz(varargin)
if isempty(varargin{1})
  y = trapz(fixed(varargin{:}));
  return
end
[areas, dim] = adjoin_trapezoids(varargin{:});
y = sum(areas, dim);
end

function y = cumtrapz(varargin)
if isempty(varargin{1})
  y = cumtrapz(fixed(varargin{:}));
  return
end
[areas, dim] = adjoin_trapezoids(varargin{:});
y = cumsum(cat(dim, zeros(size(sum(fixed(areas), dim))), areas), dim);
end

function [areas, dim] = adjoin_trapezoids(x, y, varargin)
if nargin == 1
  [areas, dim] = adjoin_trapezoids(1, x, adjoin_leading(x));
elseif nargin == 2 && isscalar(y) && ~isscalar(x)
  [areas, dim] = adjoin_trapezoids(1, x, y);
else
  [y, dim] = adjoin_direction(y, varargin{:});
  count = size(y, dim);
  if isscalar(x)
    widths = x;
  elseif isvector(x)
    widths = reshape(diff(x), [ones(1, dim - 1), count - 1, 1]);
  else
    widths = diff(x, 1, dim);
  end
  areas = 0.5 * widths .* (adjoin_slice(y, 1:count - 1, dim) + adjoin_slice(y, 2:count, dim));
end
end

function [y, order] = sort(x, varargin)
options = fixed(varargin);
[y, order] = sort(fixed(x), options{:});
if nargin > 1 && isnumeric(options{1})
  dim = options{1};
elseif nargin > 2 && isnumeric(options{2})
  dim = options{2};
else
  dim = adjoin_leading(x);
end
y = adjoin_picked(y, x, adjoin_indices(x, order, dim));
end

function [y, order] = sortrows(x, varargin)
options = fixed(varargin);
[y, order] = sortrows(fixed(x), options{:});
y = joined(like(y, x), x(order, :));
end

function [y, chosen, groups] = unique(x, varargin)
% Of equal elements, the one that the second result names has the derivative.
if nargout > 2
  [y, chosen, groups] = unique(fixed(x), varargin{:});
else
  [y, chosen] = unique(fixed(x), varargin{:});
end
if nargin > 1 && any(strcmpi(varargin, 'rows'))
  y = joined(y, x(chosen, :));
else
  y = adjoin_picked(y, x, chosen);
end
end

function y = nth_element(x, n, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
y = adjoin_slice(sort(x, dim), fixed(n), dim);
end
