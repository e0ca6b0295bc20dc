classdef adjoin_outer
  %ADJOIN_OUTER The adjoint of a large sparse matrix, kept as a sum of outer products and a sparse part.
  %   The adjoint of A in A * x is w * x.', which is dense. Its entries at the zeros of A matter too, since an
  %   entry may be 0 and still vary. So it is worked out only where the backward sweep reads it.
  %
  %   ADJOIN_OUTER(U, V) stands for U * V.', and passes for a sparse matrix. An operation that cannot keep
  %   this form gives a plain array, by way of the full matrix if it must.
  %
  %   See also ADJOIN_OUTER_PRODUCT, ADJOIN_SCATTERED.

  properties (Access = private)
    % The value is rest + sum(left{k} * right{k}.') .* ~holes, so a store leaves no rounding error.
    % The sum also has a term for each of formulas, which give the entries at columns of subscripts I and J.
    % Those call one another to the depth of nesting, and are finite if has_finite_formulas.
    % If has_block, a small store is yet to be applied: block is {rows, columns, values, old values, m, n}.
    form
  end

  methods
    function a = adjoin_outer(U, V)
      f = U; % alone, it is a form
      if nargin == 2
        f = form_of(sparse(size(U, 1), size(V, 1)));
        f.left = {full(double(U))};
        f.right = {full(double(V))};
      end
      a.form = f;
    end

    function f = parts(a)
      f = flushed(a.form);
    end

    function [U, V, S] = factors(a)
      % The value is U * V.' + S.
      f = filled(without_formulas(parts(a)));
      [U, V, S] = deal(f.left{1}, f.right{1}, f.rest);
    end

    function y = entries_at(a, i, j)
      y = entries(parts(a), i, j);
    end

    function a = placed(a, i, j, m, n)
      % An M-by-N matrix with A added to the rows I and the columns J, once for each repetition.
      f = parts(a);
      if nnz(f.rest) > 0 || nnz(f.holes) > 0 || ~isempty(f.formulas) || ~issorted(i) || ~issorted(j) || ...
         ~all(diff(i)) || ~all(diff(j))
        g = mapped(f, selection(i, m).', selection(j, n).');
      else
        g = form_of(sparse(m, n));
        g.left = cellfun(@(U) at_rows(U, i, m), f.left, 'UniformOutput', false);
        g.right = cellfun(@(V) at_rows(V, j, n), f.right, 'UniformOutput', false);
      end
      a = settled(g);
    end

    function varargout = size(a, varargin)
      f = a.form;
      [varargout{1:max(nargout, 1)}] = size(f.rest, varargin{:});
    end

    function count = numel(a, varargin)
      count = 1;
      if nargin == 1
        count = prod(size(a)); %#ok<PSIZE>
      end
    end

    function last = end(a, k, count)
      last = size(a, k);
      if count == 1
        last = numel(a);
      end
    end

    function is = isreal(a)
      f = parts(a);
      is = all(cellfun('isreal', [f.left, f.right, {f.rest}])) && isempty(f.formulas);
    end

    function y = full(a)
      y = dense(parts(a));
    end

    function y = subsref(a, s)
      f = a.form;
      subs = s.subs;
      if numel(subs) == 2
        [i, j, m, n, is_pending] = located(f, subs);
        if is_pending
          y = f.block{3};
        elseif is_large(m, n)
          y = settled(mapped(flushed(f), selection(i, size(f.rest, 1)), selection(j, size(f.rest, 2))));
        else
          y = block_of(flushed(f), i, j);
        end
      elseif numel(subs) == 1 && ~ischar(subs{1})
        at = subs{1};
        if islogical(at)
          at = find(at);
        end
        [i, j] = ind2sub(size(f.rest), double(at(:)));
        y = reshape(entries(flushed(f), i, j), size(at));
      else
        y = subsref(full(a), s);
      end
    end

    function a = subsasgn(a, s, value)
      if ~isobject(a)
        a = subsasgn(a, s, full(value));
        return
      end
      f = a.form;
      [m, n] = size(f.rest);
      subs = s.subs;
      if numel(subs) == 2
        [i, j, ~, ~, is_pending] = located(f, subs);
        if is_pending
          f.block{3}(:) = full(value);
          a.form = f;
          return
        elseif all([i <= m; j <= n; diff(sort([i; m + j])) > 0])
          a.form = with_block(flushed(f), i, j, value);
          return
        elseif all(i <= m) && all(j <= n) && isscalar(value)
          a.form = with_block(flushed(f), unique(i), unique(j), value);
          return
        end
      elseif numel(subs) == 1 && ~ischar(subs{1})
        at = positions(subs{1}, m * n);
        if all(at <= m * n)
          values = reshape(full(value), [], 1) + zeros(size(at));
          [at, last] = unique(at, 'last');
          [i, j] = ind2sub([m, n], at);
          a.form = with_entries(flushed(f), i, j, values(last));
          return
        end
      end
      a = subsasgn(full(a), s, full(value));
    end

    function c = plus(a, b)
      if ~(issparse(a) && issparse(b) && all(size(a) == size(b)))
        c = full(a) + full(b);
      elseif ~isobject(a) && nnz(a) == 0
        c = b;
      else
        c = settled(added(form_of(a), form_of(b)));
      end
    end

    function c = times(a, b)
      if ~isobject(a)
        c = times(b, a);
      elseif isscalar(b)
        c = applied(a, @(x) x * full(double(b)), @(x) x);
      elseif issparse(b) && ~isobject(b) && all(size(a) == size(b))
        [i, j, factors] = find(b);
        c = sparse(i, j, entries(parts(a), i, j) .* factors, size(b, 1), size(b, 2));
      elseif iscolumn(b) && numel(b) == size(a, 1)
        c = diagonal(b) * a;
      elseif isrow(b) && numel(b) == size(a, 2)
        c = a * diagonal(b);
      else
        c = full(a) .* full(b);
      end
    end

    function c = rdivide(a, b)
      if isscalar(b)
        c = applied(a, @(x) x / full(double(b)), @(x) x);
      else
        c = full(a) ./ full(b);
      end
    end

    function c = mrdivide(a, b)
      if isscalar(b)
        c = a ./ b;
      else
        c = plainly(@mrdivide, {a, b});
      end
    end

    function c = mtimes(a, b)
      if isscalar(a) || isscalar(b)
        c = a .* b;
      elseif ~isobject(a)
        c = (b.' * a.').';
      elseif ~isobject(b) && issparse(sparse(1, size(b, 1)) * double(b)) % also Octave's diagonal matrices
        c = settled(mapped(parts(a), speye(size(a, 1)), sparse(double(b)).'));
      else
        [U, V, S] = factors(a);
        b = full(double(b));
        c = S * b + U * (V.' * b);
      end
    end

    function a = transpose(a)
      f = parts(a);
      [f.left, f.right, f.rest, f.holes] = deal(f.right, f.left, f.rest.', f.holes.');
      a.form = with_formulas(f, @(formula) @(i, j) formula(j, i));
    end

    function a = real(a)
      if ~isreal(a)
        f = merged(parts(a));
        f.left = {[real(f.left{1}), -imag(f.left{1})]};
        f.right = {[real(f.right{1}), imag(f.right{1})]};
        f.rest = real(f.rest);
        a = settled(with_formulas(f, @(formula) @(i, j) real(formula(i, j))));
      end
    end

    function a = tril(a, offset)
      if nargin < 2
        offset = 0;
      end
      f = parts(a);
      f.rest = tril(f.rest, offset);
      a = settled(restricted(f, @(i, j) j - i <= offset));
    end

    function a = triu(a, offset)
      if nargin < 2
        offset = 0;
      end
      a = tril(a.', -offset).';
    end

    function y = sum(a, dim)
      if nargin < 2 || dim == 1
        y = ones(1, size(a, 1)) * a;
      elseif dim == 2
        y = a * ones(size(a, 2), 1);
      else
        y = a;
      end
    end

    function y = diag(a, offset)
      if nargin < 2
        offset = 0;
      end
      i = (max(1, 1 - offset):min(size(a, 1), size(a, 2) - offset)).';
      y = entries(parts(a), i, i + offset);
    end

    function a = reshape(a, varargin)
      sz = [varargin{:}];
      if numel(sz) ~= 2 || any(sz ~= size(a))
        a = reshape(full(a), varargin{:});
      end
    end

    function is = is_finite(a)
      f = parts(a);
      is = has_finite_terms(f) && all(isfinite(nonzeros(f.rest)));
    end

    function is = isnan(a)
      f = parts(a);
      if has_finite_terms(f)
        is = isnan(f.rest);
      else
        is = isnan(dense(f));
      end
    end

    function varargout = spdiags(varargin)
      if nargin == 3 && ~isobject(varargin{1})
        [B, offsets, a] = varargin{:};
        [i, j] = find(spdiags(ones(size(B)), offsets, size(a, 1), size(a, 2)));
        kept = adjoin_outer(with_entries(parts(a), i, j, 0));
        varargout = {kept + spdiags(B, offsets, size(a, 1), size(a, 2))};
      else
        [varargout{1:max(nargout, 1)}] = plainly(@spdiags, varargin);
      end
    end

    function c = minus(a, b), c = a + (-b); end
    function a = uminus(a), a = applied(a, @uminus, @(x) x); end
    function a = conj(a), a = applied(a, @conj, @conj); end
    function a = imag(a), a = real(-1i * a); end
    function a = ctranspose(a), a = conj(a.'); end
    function a = double(a), end
    function a = sparse(a), end

    % It is large in both dimensions.
    function is = isnumeric(~), is = true; end
    function is = isfloat(~), is = true; end
    function is = issparse(~), is = true; end
    function is = ismatrix(~), is = true; end
    function is = isempty(~), is = false; end
    function is = isscalar(~), is = false; end
    function is = isvector(~), is = false; end
    function is = isrow(~), is = false; end
    function is = iscolumn(~), is = false; end
    function count = ndims(~), count = 2; end
    function count = length(a), count = max(size(a)); end

    % What else a transposed map may ask for.
    function y = ldivide(varargin), y = plainly(@ldivide, varargin); end
    function y = mldivide(varargin), y = plainly(@mldivide, varargin); end
    function y = eq(varargin), y = plainly(@eq, varargin); end
    function y = ne(varargin), y = plainly(@ne, varargin); end
    function y = horzcat(varargin), y = plainly(@horzcat, varargin); end
    function y = vertcat(varargin), y = plainly(@vertcat, varargin); end
    function y = cat(varargin), y = plainly(@cat, varargin); end
    function y = single(varargin), y = plainly(@single, varargin); end
    function y = nnz(varargin), y = plainly(@nnz, varargin); end
    function y = permute(varargin), y = plainly(@permute, varargin); end
    function y = ipermute(varargin), y = plainly(@ipermute, varargin); end
    function y = repmat(varargin), y = plainly(@repmat, varargin); end
    function y = circshift(varargin), y = plainly(@circshift, varargin); end
    function y = rot90(varargin), y = plainly(@rot90, varargin); end
    function y = fftshift(varargin), y = plainly(@fftshift, varargin); end
    function y = ifftshift(varargin), y = plainly(@ifftshift, varargin); end
    function y = kron(varargin), y = plainly(@kron, varargin); end
    function y = cumsum(varargin), y = plainly(@cumsum, varargin); end
    function y = diff(varargin), y = plainly(@diff, varargin); end
    function y = fft(varargin), y = plainly(@fft, varargin); end
    function y = ifft(varargin), y = plainly(@ifft, varargin); end
    function y = filter(varargin), y = plainly(@filter, varargin); end
    function y = conv2(varargin), y = plainly(@conv2, varargin); end
    function y = sylvester(varargin), y = plainly(@sylvester, varargin); end
    function y = merge(varargin), y = plainly(@merge, varargin); end
    function y = mat2cell(varargin), y = plainly(@mat2cell, varargin); end
    function y = num2cell(varargin), y = plainly(@num2cell, varargin); end
  end
end

function varargout = plainly(f, args)
is_lazy = cellfun(@isobject, args);
args(is_lazy) = cellfun(@(a) full(a), args(is_lazy), 'UniformOutput', false);
[varargout{1:max(nargout, 1)}] = f(args{:});
end

function f = form_of(a)
if isobject(a)
  f = parts(a);
else
  [m, n] = size(a);
  f = struct('left', {{}}, 'right', {{}}, 'rest', sparse(double(a)), 'holes', logical(sparse(m, n)), ...
             'formulas', {{}}, 'nesting', 0, 'has_finite_formulas', true, ...
             'has_block', false, 'block', {{}});
end
end

function is = is_large(m, n)
is = m * n > 65536 && m > 8 && n > 8;
end

function a = settled(f)
% The object, unless a plain array is as cheap.
[m, n] = size(f.rest);
if isempty(f.left)
  a = f.rest;
elseif is_large(m, n) && sum(cellfun('size', f.left, 2)) * (m + n) < m * n
  a = adjoin_outer(f);
else
  a = dense(f);
end
end

function y = dense(f)
f = merged(f);
y = f.left{1} * f.right{1}.';
for column = 1:size(y, 2) * ~isempty(f.formulas)
  y(:, column) = y(:, column) + formulas_at(f, (1:size(y, 1)).', column + zeros(size(y, 1), 1));
end
y(find(f.holes)) = 0; %#ok<FNDSB>
y = full(y + f.rest);
end

function is = has_finite_terms(f)
is = f.has_finite_formulas && all(cellfun(@(x) all(isfinite(x(:))), [f.left, f.right]));
end

function f = merged(f)
% With one term, which may have no columns.
if numel(f.left) ~= 1
  f.left = {[zeros(size(f.rest, 1), 0), f.left{:}]};
  f.right = {[zeros(size(f.rest, 2), 0), f.right{:}]};
end
end

function f = filled(f)
% With one term and no holes.
f = merged(f);
if nnz(f.holes) > 0
  f.rest = f.rest - products_on(f, f.holes);
  f.holes = logical(sparse(size(f.rest, 1), size(f.rest, 2)));
end
end

function a = applied(a, on_left, on_right)
f = parts(a);
f.left = cellfun(on_left, f.left, 'UniformOutput', false);
f.right = cellfun(on_right, f.right, 'UniformOutput', false);
f.rest = on_left(f.rest);
f.has_finite_formulas = f.has_finite_formulas && isfinite(on_left(1));
a = adjoin_outer(with_formulas(f, @(formula) @(i, j) on_left(formula(i, j))));
end

function f = restricted(f, is_kept)
% With the sum only where is_kept(i, j). That is no outer product, so it becomes a formula.
whole = f;
f.has_finite_formulas = has_finite_terms(f);
f.left = {zeros(size(f.rest, 1), 0)};
f.right = {zeros(size(f.rest, 2), 0)};
f.formulas = {@(i, j) products_at(whole, i, j)};
f = with_formulas(f, @(formula) @(i, j) where(is_kept(i, j), formula, i, j));
end

function y = where(is_kept, formula, i, j)
y = zeros(size(i));
y(is_kept) = formula(reshape(i(is_kept), [], 1), reshape(j(is_kept), [], 1));
end

function f = with_formulas(f, changed)
% With changed(formula) for each. Deeper nesting would reach the interpreter's limit on calls.
if ~isempty(f.formulas)
  f.formulas = cellfun(changed, f.formulas, 'UniformOutput', false);
  f.nesting = f.nesting + 1;
  if f.nesting > 30
    f = without_formulas(f);
  end
end
end

function f = without_formulas(f)
if ~isempty(f.formulas)
  alone = f;
  [alone.left, alone.right] = deal({});
  f.rest = sparse(dense(alone));
  f.formulas = {};
  f.nesting = 0;
end
end

function y = formulas_at(f, i, j)
y = zeros(size(i));
for k = 1:numel(f.formulas)
  y = y + f.formulas{k}(i, j);
end
end

function y = mapped_entries(formula, P, Q, i, j)
% Those of P.' * F * Q, where the formula gives F's.
[rows, entry, p] = find(P(:, i));
[columns, pair, q] = find(Q(:, j(entry)));
[rows, entry, p] = deal(rows(:), entry(:), p(:));
y = accumarray(entry(pair(:)), p(pair(:)) .* q(:) .* formula(rows(pair(:)), columns(:)), [numel(i), 1]);
end

function Z = at_rows(U, at, count)
Z = zeros(count, size(U, 2));
Z(at, :) = U;
end

function f = mapped(f, P, Q)
% P * f * Q.', for sparse P and Q. Holes can move along only if no two entries are summed.
P = double(P);
Q = double(Q);
if nnz(f.holes) > 0 && (any(sum(P ~= 0, 2) > 1) || any(sum(Q ~= 0, 2) > 1))
  f = filled(f);
end
f.left = cellfun(@(U) P * U, f.left, 'UniformOutput', false);
f.right = cellfun(@(V) Q * V, f.right, 'UniformOutput', false);
f.rest = P * f.rest * Q.';
f.holes = P * f.holes * Q.' ~= 0;
if ~isempty(f.formulas)
  f.has_finite_formulas = f.has_finite_formulas && all(isfinite([nonzeros(P); nonzeros(Q)]));
  [P, Q] = deal(P.', Q.');
  f = with_formulas(f, @(formula) @(i, j) mapped_entries(formula, P, Q, i, j));
end
end

function P = selection(at, count)
P = sparse(1:numel(at), at, 1, numel(at), count);
end

function D = diagonal(v)
D = sparse(1:numel(v), 1:numel(v), full(double(v)));
end

function at = positions(sub, count)
if ischar(sub)
  at = (1:count).';
elseif islogical(sub)
  at = find(sub(:));
else
  at = double(sub(:));
end
end

function y = products_at(f, i, j)
y = formulas_at(f, i, j);
for k = 1:numel(f.left)
  % By columns, so that the memory needed does not grow with their number.
  for column = 1:size(f.left{k}, 2)
    y = y + f.left{k}(i, column) .* f.right{k}(j, column);
  end
end
end

function S = products_on(f, pattern)
[i, j] = find(pattern);
S = sparse(i, j, products_at(f, i, j), size(pattern, 1), size(pattern, 2));
end

function S = outside(f, holes)
% What the sparse part must be if there are to be these holes, which include those that there are.
S = f.rest;
if nnz(holes) > nnz(f.holes)
  S = S + products_on(f, holes > f.holes);
end
end

function y = entries(f, i, j)
y = products_at(f, i, j);
if nnz(f.holes) > 0
  y(full(f.holes(i + size(f.rest, 1) * (j - 1)))) = 0;
end
if nnz(f.rest) > 0
  y = y + full(f.rest(i + size(f.rest, 1) * (j - 1)));
end
end

function y = block_of(f, i, j)
y = f.left{1}(i, :) * f.right{1}(j, :).';
for k = 2:numel(f.left)
  y = y + f.left{k}(i, :) * f.right{k}(j, :).';
end
if ~isempty(f.formulas)
  y(:) = y(:) + formulas_at(f, reshape(i + 0 * j.', [], 1), reshape(0 * i + j.', [], 1));
end
if nnz(f.holes) > 0
  y(full(f.holes(i, j))) = 0;
end
if nnz(f.rest) > 0
  y = y + full(f.rest(i, j));
end
end

function [i, j, m, n, is_pending] = located(f, subs)
% Two subscripts as columns of M and N numbers, and whether they are those of the last small store.
if cellfun('isclass', subs, 'double')
  i = subs{1}(:);
  j = subs{2}(:);
else
  i = positions(subs{1}, size(f.rest, 1));
  j = positions(subs{2}, size(f.rest, 2));
end
m = numel(i);
n = numel(j);
is_pending = f.has_block && m == f.block{5} && n == f.block{6} && all([i; j] == [f.block{1}; f.block{2}]);
end

function f = flushed(f)
% The adjoint of K(d, d) = K(d, d) + Ke clears a block and then restores it, which so costs no sparse store.
if f.has_block
  [i, j, values, old] = f.block{1:4};
  f.has_block = false;
  if any(values(:) ~= old(:))
    [i, j] = ndgrid(i, j);
    f = with_entries(f, i(:), j(:), values(:));
  end
end
end

function f = with_entries(f, i, j, values)
[m, n] = size(f.rest);
places = sparse(i, j, true, m, n);
f.holes = f.holes | places;
f.rest = without(f.rest, places) + sparse(i, j, values, m, n);
end

function S = without(S, places)
[i, j, values] = find(S);
is_kept = ~full(places(i + size(S, 1) * (j - 1)));
S = sparse(i(is_kept), j(is_kept), values(is_kept), size(S, 1), size(S, 2));
end

function f = with_block(f, i, j, value)
% After f(i, j) = value, for subscripts that do not repeat.
f = merged(f);
[m, n] = size(f.rest);
if numel(i) < m && numel(j) < n && ~is_large(numel(i), numel(j))
  old = block_of(f, i, j);
  values = old;
  values(:) = full(value);
  f.block = {i, j, values, old, numel(i), numel(j)};
  f.has_block = true;
  return
end

% What stays is the other rows, and the other columns of these rows.
[U, V] = deal(f.left{1}, f.right{1});
[other_rows, other_columns, these_rows] = deal(U, V, zeros(size(U)));
other_rows(i, :) = 0;
other_columns(j, :) = 0;
these_rows(i, :) = U(i, :);
if numel(i) == m
  V = other_columns;
elseif numel(j) == n
  U = other_rows;
else
  [U, V] = deal([other_rows, these_rows], [V, other_columns]);
end
is_used = any(U ~= 0, 1) & any(V ~= 0, 1);
f.left = {U(:, is_used)};
f.right = {V(:, is_used)};
f.rest = cleared(f.rest, i, j);
f.holes = cleared(f.holes, i, j);
f = with_formulas(f, @(formula) @(k, l) where(~(ismember(k, i) & ismember(l, j)), formula, k, l));
if isscalar(value) && value == 0
  return
elseif isscalar(value)
  value = adjoin_outer(value * ones(numel(i), 1), ones(numel(j), 1));
end
f = added(f, mapped(form_of(reshape(value, numel(i), numel(j))), selection(i, m).', selection(j, n).'));
end

function f = added(f, g)
holes = f.holes | g.holes;
f.rest = outside(f, holes) + outside(g, holes);
f.holes = holes;
f.left = [f.left, g.left];
f.right = [f.right, g.right];
f.formulas = [f.formulas, g.formulas];
f.nesting = max(f.nesting, g.nesting);
f.has_finite_formulas = f.has_finite_formulas && g.has_finite_formulas;
end

function S = cleared(S, rows, columns)
if nnz(S) > 0
  [i, j, values] = find(S);
  is_kept = ~(ismember(i, rows) & ismember(j, columns));
  S = sparse(i(is_kept), j(is_kept), values(is_kept), size(S, 1), size(S, 2));
end
end
