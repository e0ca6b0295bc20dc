function [derivatives, used] = adjoin_unflatten(column, values, used)
%ADJOIN_UNFLATTEN Deal a column of numbers into derivatives for a cell of values.
%   DERIVATIVES = ADJOIN_UNFLATTEN(COLUMN, VALUES) undoes ADJOIN_FLATTEN(DERIVATIVES, VALUES).
%   [DERIVATIVES, USED] = ADJOIN_UNFLATTEN(COLUMN, VALUES, USED) passes over the first USED numbers.
if nargin < 3
  used = 0;
end
derivatives = values;
for k = 1:numel(values)
  v = values{k};
  if isnumeric(v) || islogical(v)
    last = used + numel(v);
    d = reshape(full(column(used + 1:last)), size(v));
    used = last;
    if issparse(v)
      d = sparse(d);
    end
  elseif iscell(v)
    [d, used] = adjoin_unflatten(column, v, used);
  elseif isstruct(v)
    [d, used] = by_field(column, v, used);
  elseif adjoin_is_value_object(v)
    [d, used] = by_field(column, adjoin_fields(v), used);
  else
    d = adjoin_zeros(v);
  end
  derivatives{k} = d;
end
end

function [s, used] = by_field(column, s, used)
names = fieldnames(s);
for k = 1:numel(names) * ~isempty(s)
  [parts, used] = adjoin_unflatten(column, {s.(names{k})}, used);
  [s.(names{k})] = parts{:};
end
end
