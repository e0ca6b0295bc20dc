function v = adjoin_moved(v, d)
%ADJOIN_MOVED A value plus a step that has the shape of its derivative. Only floating-point numbers move.
if isfloat(v)
  v = v + d;
elseif iscell(v)
  for k = 1:numel(v)
    v{k} = adjoin_moved(v{k}, d{k});
  end
elseif isstruct(v)
  for name = fieldnames(v).'
    for k = 1:numel(v)
      v(k).(name{1}) = adjoin_moved(v(k).(name{1}), d(k).(name{1}));
    end
  end
elseif adjoin_is_value_object(v)
  fields = adjoin_fields(v);
  for name = fieldnames(d).'
    if any(adjoin_flatten({d.(name{1})}, {fields.(name{1})}))
      try
        v.(name{1}) = adjoin_moved(fields.(name{1}), d.(name{1}));
      catch
        error('adjoin:property', ['cannot take a step in the property ''%s'' of a %s\n', ...
              'help: make it public, or use admDiffFor'], name{1}, class(v));
      end
    end
  end
end
end
