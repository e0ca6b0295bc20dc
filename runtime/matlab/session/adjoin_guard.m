function [text, kept] = adjoin_guard(names, values, roles, level, kept, if_anew)
%ADJOIN_GUARD Write Octave code that returns unless a variant for VALUES serves the variables NAMES too.
%   [TEXT, KEPT] = ADJOIN_GUARD(NAMES, VALUES, ROLES, LEVEL, KEPT, IF_ANEW) tests at least what
%   ADJOIN_DESCRIBE says at that level. The code reads the cell "kept", to which this appends. It runs IF_ANEW
%   for an anonymous function that is another handle with the same text.
%   TEXT is '' if there are too many parts.
code = struct('text', '', 'kept', {kept}, 'count', 0, 'if_anew', if_anew);
code = guard_all(code, names, values, roles == '0' & level == 0, level == 0);
kept = code.kept;
text = code.text;
if code.count > most_parts()
  text = '';
end
end

function count = most_parts()
count = 1000;
end

function code = guard_all(code, names, values, has_value, has_text)
% The types come first, since they make it safe to look inside. One type is a class, realness and sparsity.
code.count = code.count + numel(values);
if isempty(values) || code.count > most_parts()
  return
end
types = cellfun(@(v) feval('typeinfo', v), values, 'UniformOutput', false);
asked = sprintf('typeinfo(%s), ', names{:});
asked = asked(1:end - 2);
if ~isscalar(names)
  asked = ['[', asked, ']'];
end
tests = sprintf('strcmp(%s, ''%s'')', asked, [types{:}]);
for k = 1:numel(values)
  v = values{k};
  if isobject(v) || ...
      ~(isnumeric(v) || islogical(v) || ischar(v) || iscell(v) || isstruct(v) || isa(v, 'function_handle'))
    tests = sprintf('%s && strcmp(class(%s), ''%s'')', tests, names{k}, class(v));
    tests = sprintf('%s && adjoin_is_value_object(%s) == %d', tests, names{k}, adjoin_is_value_object(v));
  elseif ischar(v) && has_text && isrow(v) && numel(v) <= 64
    [code, constant] = keep(code, v);
    tests = sprintf('%s && strcmp(%s, %s)', tests, names{k}, constant);
  elseif isempty(regexp(types{k}, 'scalar|^bool$|^function handle$', 'once'))
    if issparse(v) || (ismatrix(v) && size(v, 1) > 8)
      [code, constant] = keep(code, sparse(size(v, 1), size(v, 2)));
    else
      [code, constant] = keep(code, false(size(v)));
    end
    tests = sprintf('%s && size_equal(%s, %s)', tests, names{k}, constant);
  end
  if has_value(k) && (isa(v, 'double') || islogical(v)) && isscalar(v) && isreal(v) && v == fix(v) && ...
      abs(v) < 2^53 && 1 / v ~= -Inf
    if v == 0
      tests = sprintf('%s && %s == 0 && 1 / %s > 0', tests, names{k}, names{k});
    else
      tests = sprintf('%s && %s == %d', tests, names{k}, full(v));
    end
  end
end
code = demand(code, tests);
for k = 1:numel(values)
  code = guard_parts(code, names{k}, values{k}, has_value(k), has_text);
end
end

function code = guard_parts(code, name, v, has_value, has_text)
if isa(v, 'function_handle')
  about = functions(v);
  [code, same] = keep(code, v);
  [code, source] = keep(code, [about.function, about.file]);
  code.text = sprintf('%sif ~(%s == %s)\nabout = functions(%s);\n', code.text, name, same, name);
  code = demand(code, ['strcmp([about.function, about.file], ', source, ')']);
  if about.function(1) == '@'
    code.text = [code.text, code.if_anew];
    code = guard_fields(code, 'about.workspace{1}', about.workspace{1}, has_value, has_text);
  end
  code.text = sprintf('%send\n', code.text);
elseif iscell(v)
  is_exact = numel(v) <= 64;
  code = guard_items(code, [name, '{:}'], v(:).', has_value && is_exact, has_text && is_exact);
elseif isstruct(v)
  code = guard_fields(code, name, v, has_value && isscalar(v), has_text && isscalar(v));
elseif adjoin_is_value_object(v)
  code = guard_fields(code, ['adjoin_fields(', name, ')'], adjoin_fields(v), has_value, has_text);
end
end

function code = guard_fields(code, expression, s, has_value, has_text)
fields = fieldnames(s);
if isempty(fields)
  code = demand(code, ['numfields(', expression, ') == 0']);
  return
end
[code, constant] = keep(code, fields);
code.text = sprintf('%ss = %s;\n', code.text, expression);
code = demand(code, ['strcmp(__fieldnames__(s), ', constant, ')']);
contents = struct2cell(s);
code = guard_items(code, 'struct2cell(s){:}', contents(:).', has_value, has_text);
end

function code = guard_items(code, list, values, has_value, has_text)
if code.count + numel(values) > most_parts()
  code.count = Inf;
elseif ~isempty(values)
  names = adjoin_numbered('v', code.count + (1:numel(values)));
  code.text = sprintf('%s[%s] = %s;\n', code.text, strjoin(names, ', '), list);
  code = guard_all(code, names, values, has_value & true(size(values)), has_text);
end
end

function [code, constant] = keep(code, value)
code.kept{end + 1} = value;
constant = sprintf('kept{%d}', numel(code.kept));
end

function code = demand(code, condition)
% An array holds only if all of it does, which a negation would spoil.
code.text = sprintf('%sif %s\nelse\nreturn\nend\n', code.text, condition);
end
