function text = adjoin_json(v)
%ADJOIN_JSON Write a text, a flag, a whole number, or a cell or structure of those, as JSON.
if ischar(v)
  text = ['"', strrep(strrep(v, '\', '\\'), '"', '\"'), '"'];
  for code = double(text(double(text) < 32))
    text = strrep(text, char(code), sprintf('\\u%04x', code));
  end
elseif iscellstr(v) && ~isempty(v) && all(double([v{:}]) >= 32)
  v = strrep(strrep(v, '\', '\\'), '"', '\"');
  text = sprintf('"%s",', v{:});
  text = ['[', text(1:end - 1), ']'];
elseif islogical(v)
  words = {'false', 'true'};
  text = words{1 + v};
elseif isnumeric(v)
  text = sprintf('%d', v);
else
  if iscell(v)
    items = cellfun(@adjoin_json, v, 'UniformOutput', false);
    brackets = '[]';
  else
    items = cellfun(@(name) ['"', name, '":', adjoin_json(v.(name))], fieldnames(v), 'UniformOutput', false);
    brackets = '{}';
  end
  text = sprintf('%s,', items{:});
  text = [brackets(1), text(1:end - 1), brackets(2)];
end
end
