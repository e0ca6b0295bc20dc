function at = adjoin_window_positions(x, width, varargin)
%ADJOIN_WINDOW_POSITIONS The linear indices of the windows of movsum(X, WIDTH, ...), a column for each result.
%   The index numel(X) + 1 stands for the value that fills in beyond the ends, and the next for nothing.
[dim, ends, omits_nan] = options_of(x, varargin);
if isscalar(width)
  width = [floor(width / 2), ceil(width / 2) - 1];
end
sz = [size(x), ones(1, dim - ndims(x))];
n = sz(dim);
places = (-double(width(1)):double(width(2))).' + (1:n);
is_beyond = places < 1 | places > n;
switch ends
  case 'periodic'
    places = mod(places - 1, n) + 1;
  case 'same'
    places = min(max(places, 1), n);
  case 'discard'
    places = places(:, ~any(is_beyond, 1));
  otherwise
    places(is_beyond) = n + 1 + strcmp(ends, 'shrink');
end

numbers = reshape(1:numel(x), prod(sz(1:dim - 1)), n, prod(sz(dim + 1:end)));
% An interpreter may take the option and yet do nothing.
if omits_nan && ~isnan(sum(movsum([1, NaN, 1, 1], 3, 'omitnan')))
  numbers(isnan(x)) = numel(x) + 2;
end
numbers(:, n + 1, :) = numel(x) + 1;
numbers(:, n + 2, :) = numel(x) + 2;
at = reshape(numbers(:, places, :), [size(numbers, 1), size(places), size(numbers, 3)]);
at = reshape(permute(at, [2, 1, 3, 4]), size(places, 1), []);
end

function [dim, ends, omits_nan] = options_of(x, options)
dim = adjoin_leading(x);
ends = 'shrink';
omits_nan = any(strcmpi(options, 'omitnan') | strcmpi(options, 'omitmissing'));
for k = 1:numel(options)
  if k > 1 && strcmpi(options{k - 1}, 'Endpoints')
    ends = 'fill';
    if ischar(options{k})
      ends = lower(options{k});
    end
  elseif isnumeric(options{k}) && ~isempty(options{k})
    dim = double(options{k});
  end
end
end
