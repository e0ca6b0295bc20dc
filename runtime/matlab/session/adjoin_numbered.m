function names = adjoin_numbered(before, numbers, after)
%ADJOIN_NUMBERED A row of names for generated code, such as x1, x2, ... The text AFTER is optional.
if nargin < 3
  after = '';
end
names = cell(1, numel(numbers));
for k = 1:numel(numbers)
  names{k} = sprintf('%s%d%s', before, numbers(k), after);
end
end
