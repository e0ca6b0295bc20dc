function part = adjoin_stored(a, sz, varargin)
%ADJOIN_STORED The adjoint of V, of size SZ, in X(SUB1, ...) = V, from the adjoint A of X afterwards.
%   Of repeated writes the last wins. A scalar V gets the sum over the places it went to.
part = a(varargin{:});
count = nargin - 2;
for k = 1:count
  sub = varargin{k}(:);
  n = numel(sub);
  if n < 2 || islogical(sub) || (n <= 32 && nnz(sub == sub.') == n) || all(diff(sub) > 0)
    continue
  end
  [sorted, order] = sort(sub);
  lost = cell(1, count);
  lost(:) = {':'};
  lost{k} = order(diff(sorted) == 0);
  part(lost{:}) = adjoin_zeros(part(lost{:}));
end
if numel(part) == prod(sz)
  part = reshape(part, sz);
elseif isnumeric(part)
  part = sum(part(:));
elseif isempty(part)
  part = [];
else
  places = part;
  part = places(1);
  for k = 2:numel(places)
    part = adjoin_add(part, places(k));
  end
end
end
