% Cells, structures, and the functions that apply a function.

function y = bsxfun(f, a, b)
if ischar(f)
  f = str2func(f);
end
if surely(adjoin_matches(func2str(f), {'plus', 'minus', 'times', 'rdivide', 'ldivide', 'power', 'max', ...
                                       'min', 'rem', 'mod', 'atan2', 'hypot', 'eq', 'ne', 'lt', 'le', ...
                                       'gt', 'ge', 'and', 'or', 'xor'}))
  if issparse(a) || issparse(b)
    y = sparse(f(full(a), full(b)));
  else
    y = f(a, b);
  end
else
  % Any other function is promised only columns and scalars.
  in_a = adjoin_numbered(adjoin_slice(fixed(a), 1, 1));
  in_b = adjoin_numbered(adjoin_slice(fixed(b), 1, 1));
  from_a = in_a + 0 * in_b;
  from_b = in_b + 0 * in_a;
  y = zeros(size(fixed(a) + fixed(b)));
  column = 0;
  for k = 1:numel(from_a)
    column = f(a(:, from_a(k)), b(:, from_b(k)));
    y(:, k) = column;
  end
  y = adjoin_in_class_of(y, column);
end
end

function varargout = arrayfun(f, varargin)
varargout = adjoin_mapped(nargout, false, f, varargin{:});
end

function varargout = cellfun(f, varargin)
if ischar(f)
  name = f;
else
  name = func2str(f);
end
if surely(adjoin_matches(name, {'isempty', 'islogical', 'isnumeric', 'isreal', 'ischar', 'length', ...
                                'ndims', 'numel', 'prodofsize', 'size', 'isclass', 'size_equal'}))
  given = fixed(varargin);
  varargout = adjoin_results_of(max(nargout, 1), @cellfun, fixed(f), given{:});
else
  varargout = adjoin_mapped(nargout, true, f, varargin{:});
end
end

function varargout = structfun(f, s, varargin)
varargout = adjoin_mapped(nargout, true, f, struct2cell(s), varargin{:});
for k = (1:nargout)
  if iscell(varargout{k})
    varargout{k} = cell2struct(varargout{k}, fieldnames(s), 1);
  end
end
end

function cells = num2cell(x, varargin)
if nargin == 1
  cells = linear(x, @(d) num2cell(d), @(w) reshape([w{:}], size(x)));
else
  cells = linear(x, @(d) num2cell(d, varargin{:}), @(w) reshape(cell2mat(w), size(x)));
end
end

function cells = mat2cell(x, varargin)
cells = linear(x, @(d) mat2cell(d, varargin{:}), @(w) reshape(cell2mat(w), size(x)));
end

function y = cell2mat(cells)
y = linear(cells, @(d) cell2mat(d), @(w) adjoin_blocks(w, cells));
end

function s = struct(varargin)
if nargin == 1 && isstruct(varargin{1})
  s = varargin{1};
elseif nargin == 1
  s = adjoin_fields(varargin{1});
else
  given = fixed(varargin);
  s = struct(given{:});
  for k = (1:2:nargin)
    values = varargin{k + 1};
    if varies(values) && ~isempty(s)
      if ~iscell(values)
        values = {values};
      end
      if isscalar(values)
        values = values(ones(size(s)));
      end
      s = adjoin_distributed(s, given{k}, values);
    end
  end
end
end

function cells = struct2cell(s)
% A derivative may have its fields in another order.
cells = linear(struct2cell(fixed(s)), s, @(d) struct2cell(orderfields(d, s)), ...
               @(w) reshape(cell2struct(w, fieldnames(s), 1), size(s)));
end

function s = cell2struct(cells, names, dim)
if nargin < 3
  dim = 1;
end
dim = fixed(dim);
s = cell2struct(fixed(cells), names, dim);
numbers = struct2cell(cell2struct(num2cell(adjoin_numbered(cells)), names, dim));
s = linear(s, cells, @(d) cell2struct(d, names, dim), ...
           @(w) adjoin_written(adjoin_zeros(cells), struct2cell(orderfields(w, s)), {[numbers{:}]}));
end

function s = getfield(s, varargin)
for k = (1:nargin - 1)
  key = fixed(varargin{k});
  if iscell(key)
    s = s(key{:});
  else
    s = s.(key);
  end
end
end

function s = setfield(s, key, varargin)
key = fixed(key);
value = varargin{end};
if nargin > 3
  if iscell(key)
    [~, exists] = adjoin_zeros_at(s, '()', key);
  else
    exists = isfield(s, key);
  end
  if exists
    value = setfield(getfield(s, key), varargin{:});
  elseif iscell(key) && isstruct(s)
    value = setfield(cell2struct(cell(numel(fieldnames(s)), 1), fieldnames(s), 1), varargin{:});
  else
    value = setfield([], varargin{:});
  end
end
if ~iscell(key)
  s.(key) = value;
elseif nargin > 3 && ischar(varargin{1})
  % The field may be new to the other elements.
  s(key{:}).(varargin{1}) = value.(varargin{1});
else
  s(key{:}) = value;
end
end

function y = rmfield(s, names)
y = linear(s, @(d) rmfield(d, names), @(w) adjoin_conform(w, s));
end

function [y, order] = orderfields(s, varargin)
options = fixed(varargin);
[y, order] = orderfields(fixed(s), options{:});
y = linear(y, s, @(d) orderfields(d, y), @(w) orderfields(w, s));
end

function x = subsref(x, chain)
chain = fixed(chain);
for k = 1:numel(chain)
  subs = chain(k).subs;
  switch chain(k).type
    case '.'
      x = x.(subs);
    case '()'
      x = x(subs{:});
    otherwise
      x = x{subs{:}};
  end
end
end

function x = subsasgn(x, chain, value)
chain = fixed(chain);
subs = chain(1).subs;
if numel(chain) > 1
  if ischar(subs)
    [~, exists] = adjoin_zeros_at(x, chain(1).type, {subs});
  else
    [~, exists] = adjoin_zeros_at(x, chain(1).type, subs);
  end
  if exists
    part = subsref(x, chain(1));
  else
    part = [];
  end
  value = deferred(@subsasgn, part, chain(2:end), value);
end
switch chain(1).type
  case '.'
    x.(subs) = value;
  case '{}'
    x{subs{:}} = value;
  otherwise
    if isnumeric(value) && isequal(size(value), [0, 0])
      x(subs{:}) = [];
    else
      x(subs{:}) = value;
    end
end
end

function cells = cellslices(x, lower, upper, varargin)
[x, dim] = adjoin_direction(x, varargin{:});
cells = cell(1, numel(lower));
for k = 1:numel(lower)
  cells{k} = adjoin_slice(x, fixed(lower(k)):fixed(upper(k)), dim);
end
end

function [differs, varargout] = common_size(varargin)
given = fixed(varargin);
values = adjoin_results_of(max(nargout, 1), @common_size, given{:});
differs = values{1};
varargout = {};
for k = (2:nargout)
  x = varargin{k - 1};
  if isscalar(x)
    x = x(ones(size(values{k})));
  end
  varargout = [varargout, {x}];
end
end
