function text = adjoin_describe(values, roles, level)
%ADJOIN_DESCRIBE Say of a row of values what the compiler specialises on.
%   TEXT = ADJOIN_DESCRIBE(VALUES, ROLES, LEVEL) is the key of a variant. It is JSON but for what would be
%   slow to write on every call, which ADJOIN_COMPILE mends: items end in commas, flags are digits, and texts
%   stand unescaped between two char(1).
%
%   ROLES has a letter for each value: '0' passive, '1' varied, 'c' varied in a complex direction, 'p' and 'q'
%   a real and a complex seed, which are passive but change from call to call.
%   LEVEL 0 is exact, 1 leaves out values and texts, and 2 extents too.
text = '';
k = 0;
for item = values
  v = item{1};
  k = k + 1;
  role = roles(k);
  switch class(v)
    case {'double', 'single', 'adjoin_outer'}
      if level == 2
        extents = sized(v, level);
      else
        extents = sprintf('%d,', size(v));
      end
      value = '';
      if role == '0' && level == 0 && isscalar(v) && v == fix(v) && isreal(v) && isa(v, 'double') && ...
          abs(v) < 2^53 && 1 / v ~= -Inf
        value = sprintf('"value":%d', full(v));
      end
      text = sprintf('%s{"class":"float","size":[%s],"real":%d,"full":%d,%s},', text, extents, ...
                     role ~= 'c' && role ~= 'q' && isreal(v), ~issparse(v), value);
    case 'function_handle'
      about = functions(v);
      if about.function(1) ~= '@'
        text = sprintf('%s{"class":"handle","size":[1,1],"name":"%s","file":\1%s\1},', text, ...
                       about.function, about.file);
      else
        text = sprintf('%s{"class":"handle","size":[1,1],"source":\1%s\1,"file":\1%s\1,"parts":[%s]},', ...
                       text, about.function, about.file, named_parts(about.workspace{1}, role, level));
      end
    case 'struct'
      text = [text, '{"class":"struct","size":[', sized(v, level), '],"parts":[', ...
              named_parts(v, role, level), ']},'];
    case 'cell'
      text = [text, '{"class":"cell","size":[', sized(v, level), '],', cell_parts(v, role, level), '},'];
    case 'char'
      value = '';
      if level == 0 && isrow(v) && numel(v) <= 64 && all(v >= ' ' & v <= '~')
        value = sprintf('"text":\1%s\1', v);
      end
      text = [text, '{"class":"text","size":[', sized(v, level), '],"real":1,"full":1,', value, '},'];
    case 'logical'
      value = '';
      if role == '0' && level == 0 && isscalar(v)
        value = sprintf('"value":%d', full(v));
      end
      text = sprintf('%s{"class":"logical","size":[%s],"real":1,"full":%d,%s},', text, sized(v, level), ...
                     ~issparse(v), value);
    otherwise
      if isinteger(v)
        text = sprintf('%s{"class":"integer","size":[%s],"real":%d,"full":1},', text, sized(v, level), ...
                       isreal(v));
      elseif adjoin_is_value_object(v)
        text = [text, '{"class":"object","size":[1,1],"name":"', class(v), '","parts":[', ...
                named_parts(adjoin_fields(v), role, level), ']},'];
      else
        text = [text, '{"class":"opaque","name":"', class(v), '"},'];
      end
  end
end
end

function text = sized(v, level)
extents = size(v);
if level == 2
  extents(extents > 1) = -1;
end
text = sprintf('%d,', extents);
end

function text = named_parts(s, role, level)
text = '';
values = struct2cell(s);
if isempty(values) && isscalar(s)
  return
end
names = fieldnames(s);
is_scalar = isscalar(s);
for k = 1:numel(names)
  if is_scalar
    part = adjoin_describe(values(k), role, level);
  else
    part = common(values(k, :), role, level);
  end
  text = sprintf('%s{"name":\1%s\1,"value":%s},', text, names{k}, part);
end
end

function text = cell_parts(c, role, level)
% Where the extents are left out, the number of cells is not known either.
if numel(c) > 64 || (level == 2 && numel(c) > 1)
  text = ['"element":', common(c(:).', role, level)];
  return
end
text = '"parts":[';
for k = 1:numel(c)
  text = [text, '{"value":', adjoin_describe(c(k), role, level), '},'];
end
text = [text, ']'];
end

function text = common(values, role, level)
% One description that holds for all the values.
text = '{"class":"any"},';
if isempty(values)
  return
elseif all(cellfun('isclass', values, 'double') & cellfun('ndims', values) == 2)
  extents = [cellfun('size', values, 1); cellfun('size', values, 2)];
  least = min(extents, [], 2);
  differs = least ~= max(extents, [], 2);
  if ~any(differs & least < 2)
    least(differs | (level == 2 & least > 1)) = -1;
    text = sprintf('{"class":"float","size":[%d,%d],"real":%d,"full":%d},', least, ...
                   role ~= 'c' && role ~= 'q' && all(cellfun('isreal', values)), ...
                   ~any(cellfun(@issparse, values)));
  end
elseif numel(values) <= 64
  first = adjoin_describe(values(1), role, max(level, 1));
  for k = 2:numel(values)
    if ~strcmp(first, adjoin_describe(values(k), role, max(level, 1)))
      return
    end
  end
  text = first;
end
end
