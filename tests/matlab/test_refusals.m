function test_refusals()
%TEST_REFUSALS What no derivative can follow is an error with a place and a remedy, and works on passive data.
refused = {
  'schur', 'y = schur(x(1));'
  'schur', 'try, y = schur(x(1)); catch, y = 0; end'
  'evaluated text', 'eval(''y = 2 * x(1);'');'
  'evaluated text', 'y = eval(fliplr('')1(x''));'
  'eval', 'eval(sprintf(''y = %.17g;'', x(1)));'
  'handle object', 'm = containers.Map(); m(''a'') = x(1); y = m(''a'');'
  '(values|handle object)', 'm = containers.Map(''a'', x(1)); v = values(m); y = v{1};'
  'handle object', 'm = containers.Map(); m(''a'') = x(1); y = attempt(@() m(''a''));'
  'handle object', 'persistent m; m = containers.Map(); m(''a'') = x(1); y = m(''a'');'
  'handle object', 'b = Box(); b.value = x(1); y = b.value;'
  'handle object', 'b = Box(); put(b, x(1)); y = get(b);'
  'handle object', 'b = attempt(@Box); other = b; b.value = x(1); y = other.value;'
  'handle object', 'p = inputParser(); p.addParameter(''k'', x(1)); p.parse(); y = p.Results.k;'
  'handle object', 'p = inputParser(); p.addRequired(''k''); p.parse(x(1)); q = p; y = q.Results.k;'
  'file', 'save(''kept.txt'', ''x''); s = load(''kept.txt''); y = s.x(1);'
  'file', 'dlmwrite(''kept.txt'', x(1)); y = attempt(@() dlmread(''kept.txt''));'
  'text', 'write_lines(''kept.txt'', num2str(x(1))); y = str2double(fileread(''kept.txt''));'
  'integer', 'n = attempt(@() int32(3)); y = double(x(1) * n);'
  'store', 'setappdata(0, ''a'', x(1)); y = getappdata(0, ''a'');'
  'text', 'y = str2double(num2str(x(1)));'
  'text', 'words = strsplit(sprintf(''%g,'', x), '',''); y = str2double(words{1});'
  'text', 'y = cellfun(@str2double, {mat2str(x(1))});'
  'text', 'g = str2func(sprintf(''@(t) t * %g'', x(1))); y = g(2);'
};
accepted = {
  'k = 2; eval(''w = 3 * k;''); y = w * x(1) + schur(k);'
  'z = schur(x.'' * x); y = x(1); if z(1) > 100, y = 0; end'
  'x(1); for k = 1:3, sin(ans * x(2)); end; y = ans;'
  'y = x(1); if y > 100, y = broken(x); end'
  'm = containers.Map({''a'', ''b''}, {1, 2}); y = 0; for k = keys(m), y = y + m(k{1}) * x(1); end'
  'b = attempt(@Box); b.value = 3; y = b.value * x(1) + get(b);'
  ['p = inputParser(); addRequired(p, ''x'', @(t) numel(t) == numel(x)); p.addOptional(''o'', 1); ', ...
   'p.addParameter(''k'', 2); p.addParameter(''c'', 3); parse(p, x, x(1), ''k'', x(2) ^ 2); ', ...
   'r = p.Results; y = r.k * r.x(1) * r.o * p.Results.c;']
  'k = 3; save(''kept.txt'', ''k''); s = load(''kept.txt''); y = s.k * x(1);'
  ['f = fopen(''log.txt'', ''w''); fprintf(f, ''%g'', x); fclose(f); dlmwrite(''data.txt'', 3); ', ...
   'y = dlmread(''data.txt'') * x(1);']
  'write_lines(''log.txt'', num2str(x)); y = str2double(sprintf(''%d'', numel(x))) * x(1);'
};
files = {'broken.m', {'function y = broken(x)', 'y = (x + ;'}, ...
         'caller.m', {'function y = caller(x)', 'y = broken(x);'}, ...
         'attempt.m', {'function y = attempt(f)', 'try, y = f(); catch, y = 0; end'}, ...
         'Box.m', {'classdef Box < handle', 'properties', 'value = 0;', 'end', 'methods', ...
                   'function put(b, v)', 'b.value = v;', 'end', ...
                   'function v = get(b)', 'v = b.value;', 'end', 'end', 'end'}};
bodies = [refused(:, 2); accepted];
for k = 1:numel(bodies)
  files = [files, {sprintf('f%d.m', k), {sprintf('function y = f%d(x)', k), bodies{k}}}]; %#ok<AGROW>
end
enter_new_folder(files{:});

x = [1.3, 2.7];
for driver = {@admDiffFor, @admDiffVFor, @admDiffRev}
  expect_refusal('broken\.m:2: syntax error', driver{1}, @caller, x);
  for k = 1:size(refused, 1)
    expect_refusal(sprintf('f%d\\.m:2: .*%s', k, refused{k, 1}), driver{1}, str2func(sprintf('f%d', k)), x);
  end
end
for k = size(refused, 1) + 1:numel(bodies)
  check_derivatives(str2func(sprintf('f%d', k)), {x});
end
end
