% Built-ins that move, copy or arrange elements.

function y = reshape(x, varargin)
y = linear(x, @(d) reshape(d, varargin{:}), @(w) reshape(w, size(x)));
end

function y = squeeze(x)
y = linear(x, @(d) squeeze(d), @(w) reshape(w, size(x)));
end

function y = vec(x, varargin)
y = linear(x, @(d) vec(d, varargin{:}), @(w) reshape(w, size(x)));
end

function y = resize(x, varargin)
y = linear(x, @(d) resize(d, varargin{:}), @(w) adjoin_conform(w, x));
end

function y = permute(x, order)
y = linear(x, @(d) permute(d, order), @(w) like(ipermute(w, order), x));
end

function y = ipermute(x, order)
y = linear(x, @(d) ipermute(d, order), @(w) like(permute(w, order), x));
end

function [y, shifts] = shiftdim(x, varargin)
options = fixed(varargin);
[numbers, shifts] = shiftdim(adjoin_numbered(x), options{:});
y = adjoin_selected(x, numbers);
end

function y = repmat(x, varargin)
options = fixed(varargin);
if surely(isnumeric(x))
  y = repmat(fixed(x), options{:});
  if surely(adjoin_only_expands(x, y))
    y = linear(y, x, @(d) expanded(d, y), @(w) reduced(w, x));
  else
    y = linear(y, x, @(d) repmat(d, options{:}), @(w) like(adjoin_untiled(w, size(x)), x));
  end
else
  y = adjoin_selected(x, repmat(adjoin_numbered(x), options{:}));
end
end

function is = adjoin_only_expands(x, y)
is = ~issparse(x) && (isscalar(x) || (ismatrix(x) && ismatrix(y) && ...
                                      (size(x, 1) == 1 || size(x, 1) == size(y, 1)) && ...
                                      (size(x, 2) == 1 || size(x, 2) == size(y, 2))));
end

function y = repelem(x, varargin)
options = fixed(varargin);
y = adjoin_selected(x, repelem(adjoin_numbered(x), options{:}));
end

function y = flip(x, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
y = linear(x, @(d) adjoin_backwards(d, dim), @(w) adjoin_backwards(w, dim));
end

function y = flipud(x)
y = flip(x, 1);
end

function y = fliplr(x)
y = flip(x, 2);
end

function y = rot90(x, turns)
if nargin < 2
  turns = 1;
end
y = linear(x, @(d) rot90(d, turns), @(w) like(rot90(w, -turns), x));
end

function y = circshift(x, shifts, varargin)
y = linear(x, @(d) circshift(d, shifts, varargin{:}), @(w) circshift(w, -double(shifts), varargin{:}));
end

function y = fftshift(x, varargin)
y = linear(x, @(d) fftshift(d, varargin{:}), @(w) ifftshift(w, varargin{:}));
end

function y = ifftshift(x, varargin)
y = linear(x, @(d) ifftshift(d, varargin{:}), @(w) fftshift(w, varargin{:}));
end

function y = diag(x, varargin)
options = fixed(varargin);
y = diag(fixed(x), options{:});
offset = 0;
if nargin == 2
  offset = options{1};
end
if nargin == 1 && surely(isvector(x))
  y = linear(y, x, @(d) diag(d), @(w) reshape(diag(w), size(x)));
elseif isvector(x)
  at = adjoin_diagonal(size(y, 1), offset, min(numel(x), numel(y)));
  y = linear(y, x, @(d) diag(d, options{:}), @(w) reshape(w(at), size(x)));
else
  y = adjoin_picked(y, x, adjoin_diagonal(size(x, 1), offset, numel(y)));
end
end

function y = tril(x, varargin)
if nargin > 1 && ischar(varargin{end})
  unsupported('with the option ''pack''', 'select the elements with a mask');
end
y = linear(x, @(d) tril(d, varargin{:}), @(w) tril(w, varargin{:}));
end

function y = triu(x, varargin)
if nargin > 1 && ischar(varargin{end})
  unsupported('with the option ''pack''', 'select the elements with a mask');
end
y = linear(x, @(d) triu(d, varargin{:}), @(w) triu(w, varargin{:}));
end

function t = trace(A)
t = joined(trace(fixed(A)), sum(A(1:size(A, 1) + 1:size(A, 1) * min(size(A)))));
end

function C = kron(A, B, varargin)
if nargin > 2
  C = kron(kron(A, B), varargin{:});
elseif issparse(A) || issparse(B)
  C = linear(kron(fixed(A), fixed(B)), ...
             A, @(d) kron(d, B), @(w) adjoin_of_kron(w, A, B, true), ...
             B, @(d) kron(A, d), @(w) adjoin_of_kron(w, B, A, false));
else
  C = linear(kron(fixed(A), fixed(B)), ...
             A, @(d) kron(d, B), @(w) reshape(B(:).' * adjoin_by_blocks(w, A, B), size(A)), ...
             B, @(d) kron(A, d), @(w) reshape(adjoin_by_blocks(w, A, B) * A(:), size(B)));
end
end

function y = blkdiag(varargin)
blocks = fixed(varargin);
y = blkdiag(blocks{:});
placed = adjoin_zeros(y);
corner = [0, 0];
for k = (1:nargin)
  block = varargin{k};
  placed(corner(1) + (1:size(block, 1)), corner(2) + (1:size(block, 2))) = block;
  corner = corner + size(block);
end
y = joined(y, placed);
end

function y = toeplitz(column, row)
if nargin == 1
  y = toeplitz(fixed(column));
  row = column(:);
  column = [row(1:min(end, 1), 1); conj(row(2:end, 1))];
else
  y = toeplitz(fixed(column), fixed(row));
  row = row(:);
end
numbers = (1:numel(column)).' + (numel(row) - 1:-1:0);
y = joined(y, adjoin_selected([row(end:-1:2, 1); column(:)], numbers));
end

function y = hankel(column, row)
if nargin == 1
  y = hankel(fixed(column));
  row = zeros(numel(column), 1);
else
  y = hankel(fixed(column), fixed(row));
  row = row(:);
end
numbers = (1:numel(column)).' + (0:numel(row) - 1);
y = joined(y, adjoin_selected([column(:); row(2:end, 1)], numbers));
end

function y = vander(x, count)
if nargin < 2
  count = numel(x);
end
y = x(:) .^ (fixed(count) - 1:-1:0);
end

function y = linspace(first, last, count)
if nargin < 3
  count = 100;
end
y = linspace(fixed(first), fixed(last), fixed(count));
along = linspace(0, 1, fixed(count));
y = joined(y, first(:) .* (1 - along) + last(:) .* along);
end

function y = logspace(first, last, count)
if nargin < 3
  count = 50;
end
if last == pi
  last = log10(last);
end
y = 10 .^ linspace(first, last, count);
end

function [X, Y, Z] = meshgrid(x, y, z)
if nargin < 2
  y = x;
  z = x;
end
if nargin < 3 && nargout < 3
  [Y, X] = ndgrid(y, x);
else
  [Y, X, Z] = ndgrid(y, x, z);
end
end

function varargout = ndgrid(varargin)
count = max(nargin, nargout);
lines = adjoin_dealt(count, varargin);
sz = [];
for k = (1:count)
  sz = [sz, numel(lines{k})];
end
if count == 1
  sz = [sz, 1];
end
grid = zeros(sz);
varargout = {};
for k = (1:count)
  extents = [];
  for n = (1:k - 1)
    extents = [extents, 1];
  end
  varargout = [varargout, {reshape(lines{k}, [extents, sz(k), 1]) + grid}];
end
end

function S = sparse(i, j, values, varargin)
if nargin == 1
  S = linear(i, @(d) sparse(d), @(w) adjoin_stored_as(w, i));
elseif nargin == 2
  S = sparse(fixed(i), fixed(j));
else
  options = fixed(varargin);
  if nargin > 3 && ischar(options{end}) && ~strncmp(options{end}, 'sum', 3)
    unsupported('with the option ''unique''', 'remove the repeated subscripts first');
  elseif ~isscalar(values) && isscalar(i) && isscalar(j)
    unsupported('of several values at one scalar subscript, which Octave drops', 'sum the values first');
  end
  S = sparse(fixed(i), fixed(j), fixed(values), options{:});
  S = linear(S, values, @(d) sparse(i, j, d, size(S, 1), size(S, 2)), ...
             @(w) adjoin_of_entries(adjoin_paired(w, i, j), values));
end
end

function [S, offsets] = spdiags(B, offsets, m, n)
if nargin == 1
  [~, offsets] = spdiags(fixed(B));
end
offsets = fixed(offsets);
if nargin <= 2
  [i, j] = find(spdiags(ones(max(size(B)), numel(offsets)), offsets, size(B, 1), size(B, 2)));
  at = i + size(B, 1) * (j - 1);
  numbers = spdiags(sparse(i, j, at, size(B, 1), size(B, 2)), offsets);
  S = zeros(size(numbers));
  S(numbers ~= 0) = B(numbers(numbers ~= 0));
elseif nargin == 3
  kept = linear(m, @(d) spdiags(zeros(size(B)), offsets, d), @(w) spdiags(zeros(size(B)), offsets, w));
  S = kept + spdiags(B, offsets, size(m, 1), size(m, 2));
else
  [i, j, numbers] = find(spdiags(adjoin_numbered(B), offsets, fixed(m), fixed(n)));
  S = sparse(i, j, B(numbers), m, n);
end
end

function [i, j, values] = find(x, varargin)
options = fixed(varargin);
if nargout < 2
  i = find(fixed(x), options{:});
elseif nargout == 2
  [i, j] = find(fixed(x), options{:});
else
  [i, j, values] = find(fixed(x), options{:});
  values = adjoin_picked(values, x, i + size(x, 1) * (j - 1));
end
end

function y = nonzeros(x)
[~, ~, y] = find(x);
y = y(:);
end

function y = accumarray(subs, values, varargin)
options = fixed(varargin);
subs = fixed(subs);
y = accumarray(subs, fixed(values), options{:});
if nargin > 3 && ~isempty(options{2}) && ~any(strcmp(func2str(options{2}), {'sum', '@sum'}))
  y = unsupported('with a function other than sum', 'loop over the groups', y);
elseif nargin > 4 && varies(varargin{3})
  y = unsupported('with respect to its fill value', 'assign that value afterwards', y);
else
  y = linear(y, values, @(d) accumarray(subs, d, size(y), [], 0, issparse(y)), ...
             @(w) adjoin_of_entries(full(w(adjoin_linear_index(subs, size(y)))), values));
end
end
