function d = adjoin_wide_joined(each, v)
%ADJOIN_WIDE_JOINED The wide derivative of V from a cell of plain ones: the inverse of ADJOIN_WIDE_SPLIT.
d = each{1};
if isnumeric(d) || islogical(d)
  d = of_arrays(each, v);
elseif isobject(d)
  d = adjoin_directions(each);
elseif iscell(d)
  for j = 1:numel(d)
    d{j} = of_part(cellfun(@(one) one{j}, each, 'UniformOutput', false), v{j});
  end
elseif isstruct(d)
  if isa(v, 'function_handle')
    v = adjoin_captured(v);
  elseif ~isstruct(v)
    v = adjoin_fields(v);
  end
  for name = fieldnames(d).'
    model = d;
    if isfield(v, name{1})
      model = v;
    end
    for j = 1:numel(d)
      parts = cellfun(@(one) one(j).(name{1}), each, 'UniformOutput', false);
      d(j).(name{1}) = of_part(parts, model(j).(name{1}));
    end
  end
end
end

function d = of_part(each, v)
d = [];
if ~isnumeric(v) || any(size(v)) || ~ismatrix(v)
  d = adjoin_wide_joined(each, v);
end
end

function d = of_arrays(each, v)
count = numel(each);
adjoin_require_count(numel(each{1}), numel(v));
if issparse(v)
  d = adjoin_directions(each);
  return
elseif ismatrix(each{1})
  columns = full([each{:}]);
else
  columns = cat(ndims(each{1}) + 1, each{:});
end
d = reshape(reshape(double(columns), numel(v), count).', [count, size(v)]);
end
