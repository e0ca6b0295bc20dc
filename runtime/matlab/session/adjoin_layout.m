function [parts, column, count] = adjoin_layout(names, values, range)
%ADJOIN_LAYOUT Write out ADJOIN_UNFLATTEN and ADJOIN_FLATTEN for values of these classes and sizes.
%   [PARTS, COLUMN, COUNT] = ADJOIN_LAYOUT(NAMES, VALUES, RANGE) gives an expression for each value's
%   derivative, where the format RANGE takes two places to those numbers of a full column; an expression for
%   the column of the derivatives called NAMES; and its length. That is NaN if the values do not lend
%   themselves to this.
[parts, column, count] = walk(names, values, range, 0);
if sum(column == ';') == 1
  column = column(1:end - 2);
else
  column = ['[', column, ']'];
end
end

function [parts, column, used] = walk(names, values, range, used)
parts = names;
column = '';
for k = 1:numel(values)
  v = values{k};
  extents = sprintf(', %d', size(v));
  own = '';
  if isnumeric(v) || islogical(v)
    part = '';
    if ~isempty(range)
      part = sprintf(range, used + 1, used + numel(v));
    end
    if ~iscolumn(v) || isempty(v)
      part = ['reshape(', part, extents, ')'];
    end
    if issparse(v)
      part = ['sparse(', part, ')'];
    end
    own = [names{k}, '(:); '];
    used = used + numel(v);
  elseif ischar(v)
    part = ['zeros(', extents(3:end), ')'];
  elseif iscell(v) && ~isempty(v) && numel(v) <= 256
    [items, own, used] = walk(adjoin_numbered([names{k}, '{'], 1:numel(v), '}'), v, range, used);
    part = shaped(items, v, extents);
  elseif isstruct(v) && ~isempty(v) && numel(v) <= 256 && all(cellfun(@isvarname, fieldnames(v)))
    part = '';
    for field = fieldnames(v).'
      inner = {[names{k}, '.', field{1}]};
      if ~isscalar(v)
        inner = adjoin_numbered([names{k}, '('], 1:numel(v), [').', field{1}]);
      end
      [items, more, used] = walk(inner, {v.(field{1})}, range, used);
      own = [own, more];
      part = [part, ', ''', field{1}, ''', ', shaped(items, v, extents)];
    end
    part = ['struct(', part(3:end), ')'];
  else
    used = NaN;
  end
  if isnan(used)
    return
  end
  parts{k} = part;
  column = [column, own];
end
end

function text = shaped(items, like, extents)
text = sprintf('%s, ', items{:});
text = ['{', text(1:end - 2), '}'];
if ~isrow(like)
  text = ['reshape(', text, extents, ')'];
end
end
