function [derivatives, used] = adjoin_unflatten(column, values, used, count)
%ADJOIN_UNFLATTEN Deal a column of numbers into derivatives for a cell of values.
%   DERIVATIVES = ADJOIN_UNFLATTEN(COLUMN, VALUES) undoes ADJOIN_FLATTEN(DERIVATIVES, VALUES).
%   [DERIVATIVES, USED] = ADJOIN_UNFLATTEN(COLUMN, VALUES, USED) passes over the first USED numbers.
%   With COUNT, which may be [], they are wide derivatives with that many directions.
if nargin < 3
  used = 0;
end
if nargin < 4
  count = [];
end
derivatives = values;
for k = 1:numel(values)
  v = values{k};
  if isnumeric(v) || islogical(v)
    extents = [count, size(v)];
    last = used + prod(extents);
    d = reshape(full(column(used + 1:last)), extents);
    used = last;
    if issparse(v)
      d = made_sparse(d, count);
    end
  elseif iscell(v)
    [d, used] = adjoin_unflatten(column, v, used, count);
  elseif isstruct(v)
    [d, used] = by_field(column, v, used, count);
  elseif adjoin_is_value_object(v)
    [d, used] = by_field(column, adjoin_fields(v), used, count);
  elseif count
    d = adjoin_wide_zeros(v, count);
  else
    d = adjoin_zeros(v);
  end
  derivatives{k} = d;
end
end

function d = made_sparse(d, count)
if count
  d = adjoin_directions(cellfun(@sparse, adjoin_wide_split(d, count), 'UniformOutput', false));
else
  d = sparse(d);
end
end

function [s, used] = by_field(column, s, used, count)
names = fieldnames(s);
for k = 1:numel(names) * ~isempty(s)
  [parts, used] = adjoin_unflatten(column, {s.(names{k})}, used, count);
  [s.(names{k})] = parts{:};
end
end
