function g = adjoin_combined(directions, v, is_stacked)
%ADJOIN_COMBINED One derivative of the value V from a cell of directions; the inverse of ADJOIN_EXTRACTED.
g = directions{1};
if iscell(v)
  for j = 1:numel(v)
    g{j} = adjoin_combined(cellfun(@(d) d{j}, directions, 'UniformOutput', false), v{j}, is_stacked);
  end
elseif isstruct(v)
  for name = fieldnames(v).'
    for j = 1:numel(v)
      parts = cellfun(@(d) d(j).(name{1}), directions, 'UniformOutput', false);
      g(j).(name{1}) = adjoin_combined(parts, v(j).(name{1}), is_stacked);
    end
  end
elseif adjoin_is_value_object(v)
  g = adjoin_combined(directions, adjoin_fields(v), is_stacked);
elseif isnumeric(g) && is_stacked
  g = zeros([numel(directions), size(v)]);
  for k = 1:numel(directions)
    g(k, :) = directions{k}(:);
  end
elseif isnumeric(g)
  g = adjoin_directions(directions);
end
end
