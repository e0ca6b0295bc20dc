function [subs, sums] = adjoin_gather(a, w, varargin)
%ADJOIN_GATHER The adjoint of reading with subscripts that may repeat.
%   [SUBS, SUMS] = ADJOIN_GATHER(A, W, SUB1, ...) gives what makes A(SUBS{:}) = SUMS add W to A(SUB1, ...),
%   once for each repetition. The caller assigns, so that A is not copied. For a sparse A, SUBS ascend.
subs = varargin;
count = nargin - 2;
for k = 1:count
  sub = subs{k}(:);
  if ischar(sub)
    % A may have grown since it was read.
    if count == 1
      subs{k} = 1:numel(w);
    else
      subs{k} = 1:size(w, k);
    end
    continue
  end
  n = numel(sub);
  if n < 2 || islogical(sub) || (n <= 32 && nnz(sub == sub.') == n && ~issparse(a))
    continue
  elseif count == 1 && n > 256 && numel(a) <= 8 * n && isnumeric(w)
    subs = {':'};
    sums = a(:) + accumarray(double(sub), full(w(:)), [numel(a), 1]);
    return
  elseif ~all(diff(sub) > 0)
    [subs{k}, w] = merge_repeats(sub, w, k, count);
  end
end
sums = a(subs{:});
if isnumeric(sums)
  sums = sums + reshape(w, size(sums));
else
  sums = adjoin_add(sums, reshape(w, size(sums)));
end
end

function [distinct, w] = merge_repeats(sub, w, dim, count)
n = numel(sub);
[sorted, order] = sort(sub);
is_first = [true; diff(sorted) ~= 0];
distinct = sorted(is_first);
groups = cumsum(is_first);
if count == 1
  w = w(:);
end
if isnumeric(w) && ismatrix(w) && dim <= 2
  if dim == 1
    w = keep_storage(sparse(groups, order, 1) * double(w), w);
  else
    w = keep_storage(double(w) * sparse(order, groups, 1), w);
  end
  return
end
sz = [size(w), ones(1, dim - ndims(w))];
slices = permute(reshape(w, prod(sz(1:dim - 1)), n, prod(sz(dim + 1:end))), [1, 3, 2]);
if isnumeric(w)
  merged = full(double(reshape(slices, [], n)) * sparse(order, groups, 1));
  merged = reshape(merged, size(slices, 1), size(slices, 2), numel(distinct));
else
  merged = slices(:, :, order(is_first));
  for k = find(~is_first).'
    merged(:, :, groups(k)) = adjoin_add(merged(:, :, groups(k)), slices(:, :, order(k)));
  end
end
sz(dim) = numel(distinct);
w = reshape(permute(merged, [1, 3, 2]), sz);
end

function merged = keep_storage(merged, w)
if ~issparse(w)
  merged = full(merged);
end
end
