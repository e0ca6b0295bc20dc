% What the compiler calls by name, and the parts that rules share. These are inlined even for passive
% arguments, for the kinds of their results, so none may call itself.
%serves all calls

function varargout = deal(varargin)
varargout = adjoin_dealt(max(nargout, 1), varargin);
end

function varargout = feval(f, varargin)
if ischar(f)
  f = str2func(f);
end
varargout = adjoin_results_of(nargout, f, varargin{:});
end

function cells = adjoin_dealt(count, args)
if numel(args) == count
  cells = args;
elseif numel(args) ~= 1
  error('deal: the numbers of arguments and results differ');
elseif surely(count >= 0 && count <= 16)
  cells = {};
  for k = (1:count)
    cells = [cells, {args{1}}];
  end
else
  cells = args(ones(1, count));
end
end

function cells = adjoin_results(count, h, args)
if varies(h) || varies(args)
  cells = deferred(@adjoin_collected, count, h, args);
else
  cells = adjoin_collected(count, h, args);
end
end

function cells = adjoin_field_cells(s, name)
cells = linear(s, @(d) {d.(name)}, @(w) adjoin_distributed(adjoin_zeros(s), name, w));
end

function s = adjoin_with_fields(s, name, cells)
s = adjoin_distributed(s, name, cells);
end

function v = adjoin_assigned(v, value, subs)
if iscell(v) && ~iscell(value)
  value = {value};
end
v = adjoin_written(v, value, subs);
end

function v = adjoin_deleted(v, subs)
if varies(v)
  kept = adjoin_numbered(v);
  kept(subs{:}) = [];
  v = adjoin_selected(v, kept);
else
  v(subs{:}) = [];
end
end

function cells = adjoin_as_cells(x)
if iscell(x)
  cells = x;
elseif isempty(x)
  cells = {};
else
  cells = {x};
end
end

function y = adjoin_concatenated(dim, cells)
y = adjoin_catenated(dim, cells);
end

% A built-in that only moves or copies elements is applied to their numbers, which then select them.

function numbers = adjoin_numbered(x)
numbers = reshape(1:numel(x), size(x));
end

function y = adjoin_selected(x, numbers)
y = reshape(x(numbers), size(numbers));
end

function y = adjoin_picked(y, x, at)
% The value y, which is x(at) for indices that do not repeat.
y = joined(y, reshape(x(distinct(at)), size(y)));
end

function at = adjoin_indices(x, positions, dim)
% Linear indices, from positions along a dimension.
if surely(iscolumn(x) && dim == 1) || surely(isrow(x) && dim == 2)
  at = positions;
elseif surely(ismatrix(x) && ~isempty(x) && dim == 1)
  at = positions + size(x, 1) * (0:size(x, 2) - 1);
elseif surely(ismatrix(x) && ~isempty(x) && dim == 2)
  at = size(x, 1) * positions + (1 - size(x, 1):0).';
else
  at = like(adjoin_offsets(size(x), positions, dim), positions);
end
end

function [x, dim] = adjoin_direction(x, varargin)
% What a reduction works on, and along which dimension, given nothing, a dimension or 'all'.
if nargin == 1 || (nargin == 2 && isempty(varargin{1}))
  dim = adjoin_leading(x);
elseif nargin == 2 && strcmp(varargin{1}, 'all')
  x = x(:);
  dim = 1;
elseif nargin == 2 && isnumeric(varargin{1}) && isscalar(varargin{1})
  dim = fixed(varargin{1});
else
  dim = 1;
  unsupported('with these options', 'give at most one dimension, or ''all''');
end
end

function y = adjoin_slice(x, range, dim)
% The elements at the positions in range along a dimension.
if surely(ismatrix(x) && dim == 1)
  y = x(range, :);
elseif surely(ismatrix(x) && dim == 2)
  y = x(:, range);
else
  sz = [size(x), ones(1, dim - ndims(x))];
  pages = reshape(x, prod(sz(1:dim - 1)), sz(dim), prod(sz(dim + 1:end)));
  sz(dim) = numel(range);
  y = reshape(pages(:, range, :), sz);
end
end

function y = adjoin_backwards(x, dim)
y = like(adjoin_slice(x, size(x, dim):-1:1, dim), x);
end

function y = adjoin_bordered(x, width, dim)
% With zeros at each end.
sz = [size(x), ones(1, dim - ndims(x))];
sz(dim) = width;
y = cat(dim, zeros(sz), x, zeros(sz));
end

function y = adjoin_before(x, dim)
% The product of the elements before each one.
first = ones(size(adjoin_slice(x, 1, dim)));
y = cumprod(cat(dim, first, adjoin_slice(x, 1:size(x, dim) - 1, dim)), dim);
end

function y = adjoin_squared(x)
% Unlike abs(x) .^ 2, this has all its derivatives at 0.
if surely(isreal(x))
  y = x .^ 2;
else
  y = real(x .* conj(x));
end
end

function y = adjoin_root(x)
% Of what cannot be negative, so that the result is known to be real.
y = joined(real(sqrt(fixed(x))), sqrt(x));
end

function is = adjoin_has_plain_adjoint(x)
% Whether x is known to be full or narrow, so that an adjoin_outer would gain nothing.
is = surely(~issparse(x)) || surely(size(x, 1) <= 8) || surely(size(x, 2) <= 8);
end

function a = adjoin_of_factor(w, x, other, conforms, is_left)
% The adjoint of x in x * other, or in other * x. That of a large sparse matrix is left as an outer product.
if ~conforms || ~adjoin_has_plain_adjoint(x)
  a = like(adjoin_factor(w, other, isscalar(x), is_left, issparse(x)), x);
elseif is_left
  a = w * other.';
else
  a = other.' * w;
end
end

% These three are for full matrices that conform. The interpreters multiply by a transpose without making it,
% and find half of a symmetric product.

function C = adjoin_transpose_times(A, B)
C = linear(fixed(A).' * fixed(B), A, @(d) d.' * B, @(w) B * w.', B, @(d) A.' * d, @(w) A * w);
end

function C = adjoin_times_transpose(A, B)
C = linear(fixed(A) * fixed(B).', A, @(d) d * B.', @(w) w * B, B, @(d) A * d.', @(w) w.' * A);
end

function C = adjoin_gram(A, is_of_columns)
if surely(size(A, 1 + is_of_columns) == 1)
  % The routine for symmetric products is slow for one column.
  C = linear(like(dot(fixed(A), fixed(A)), 0), A, @(d) 2 * like(d(:).' * A(:), 0), @(w) A * (2 * w));
elseif is_of_columns
  C = linear(fixed(A).' * fixed(A), A, @(d) adjoin_with_transpose(d.' * A), @(w) A * (w + w.'));
else
  C = linear(fixed(A) * fixed(A).', A, @(d) adjoin_with_transpose(d * A.'), @(w) (w + w.') * A);
end
end

function S = adjoin_with_transpose(A)
S = A + A.';
end

function C = adjoin_ordered_kron(x, other, is_left)
if is_left
  C = kron(x, other);
else
  C = kron(other, x);
end
end

function a = adjoin_of_kron(w, x, other, is_left)
a = adjoin_stored_as(like(adjoin_kron_factor(w, other, size(x), is_left), x), x);
end

function w = adjoin_stored_as(w, x)
% The adjoint of what is known to be full must not be an adjoin_outer.
if surely(~issparse(x))
  w = full(w);
end
end

function at = adjoin_diagonal(rows, offset, count)
at = 1 + max(-offset, 0) + rows * max(offset, 0) + (rows + 1) * (0:count - 1);
end

function blocks = adjoin_by_blocks(w, A, B)
% An array shaped like kron(A, B), with a column for each element of A.
blocks = reshape(full(w), size(B, 1), size(A, 1), size(B, 2), size(A, 2));
blocks = reshape(permute(blocks, [1, 3, 2, 4]), numel(B), numel(A));
end

function a = adjoin_of_entries(entries, values)
% The adjoint of values, from those of the entries that they were added to. Either may be one scalar for all.
if isscalar(values)
  a = sum(entries(:));
else
  a = reshape(adjoin_expand(entries(:), [numel(values), 1]), size(values));
end
end

function results = adjoin_results_of(count, f, varargin)
if count == 0
  f(varargin{:});
  results = {};
elseif count == 1
  first = f(varargin{:});
  results = {first};
elseif count == 2
  [first, second] = f(varargin{:});
  results = {first, second};
else
  results = cell(1, count);
  [results{:}] = f(varargin{:});
end
end

function results = adjoin_mapped(count, takes_contents, f, varargin)
% The cell of the results of arrayfun or cellfun.
if ischar(f)
  f = str2func(f);
end
if numel(varargin) >= 3 && surely(ischar(varargin{end - 1}))
  if ~strcmpi(varargin{end - 1}, 'UniformOutput') && ~strncmpi(varargin{end - 1}, 'un', 2)
    unsupported('with an option other than ''UniformOutput''', 'write the loop out');
  end
  if numel(varargin) >= 5 && surely(ischar(varargin{end - 3}))
    unsupported('with more than one option', 'write the loop out');
  end
  results = adjoin_each(count, takes_contents, varargin{end}, f, varargin{1:end - 2});
else
  results = adjoin_each(count, takes_contents, true, f, varargin{:});
end
end

function results = adjoin_each(count, takes_contents, is_uniform, f, varargin)
for n = (2:numel(varargin))
  if numel(varargin{n}) ~= numel(varargin{1})
    error('all the arrays that a function is applied to must have the same size');
  end
end
if is_uniform
  y = zeros(size(varargin{1}));
else
  y = cell(size(varargin{1}));
end
% The first result has a variable of its own, which keeps cells out of the usual loop.
others = adjoin_dealt(max(count - 1, 0), {y});
last = adjoin_dealt(count, {0});
for k = 1:numel(y)
  args = adjoin_elements(takes_contents, k, varargin{:});
  values = adjoin_results_of(count, f, args{:});
  last = fixed(values);
  for n = (1:count)
    if n == 1 && is_uniform
      y(k) = values{1};
    elseif n == 1
      y{k} = values{1};
    elseif is_uniform
      others{n - 1}(k) = values{n};
    else
      others{n - 1}{k} = values{n};
    end
  end
end
results = [{y}, others];
for n = (1:count)
  if is_uniform && ~isfloat(last{n})
    results{n} = adjoin_in_class_of(results{n}, last{n});
  end
end
end

function args = adjoin_elements(takes_contents, k, varargin)
args = {};
for n = (1:numel(varargin))
  if takes_contents
    args = [args, {varargin{n}{k}}];
  else
    args = [args, {varargin{n}(k)}];
  end
end
end

function y = adjoin_in_class_of(y, model)
% For results that were collected in an array of doubles.
if islogical(model)
  y = logical(y);
elseif ~isfloat(model)
  y = cast(fixed(y), class(model));
end
end
