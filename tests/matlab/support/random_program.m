function text = random_program(name, seed, x, z)
%RANDOM_PROGRAM The text of a function y = NAME(x, z) that runs at these arguments.
%   Statements are drawn without regard to shapes, and kept if they run, so odd but legal ones turn up too.
%   The result holds sizes as well as elements, which shows up a wrong claim about a shape.
rand('state', seed);
warnings = warning('off', 'all');
restore = onCleanup(@() warning(warnings));
start = ['a = x; b = z; c = x(1) * z(end); d = []; p = [0.3, 0.8, 1.4]; n = 2; k = 1; m = [2, 1, 2];', ...
         "\n", 'C = {x(end), z}; S.u = z; S.v = 0.6; T = struct(''u'', {x(1), 0.4}); h = @(t) t .* c;', "\n"];
[body, ~, callees] = block(attempt([cell(1, 12), {x, z}], start), 4 + draw(6), 0, false, false);
kept = {'a', 'b', 'c', 'd', 'p', 'C{:}', 'S.u', 'S.v', 'T.u', 'h(0.5)', 'a', 'b'};
kept = kept(rand(size(kept)) < 0.3 + 0.7 * rand());
shown = pick({'a', 'b', 'c', 'd', 'C', 'T', 'S.u'});
text = [sprintf('function y = %s(x, z)\n', name), start, body, ...
        strrep('y = [x(1); size(#).''; numel(#); isempty(#); isscalar(#); isrow(#); ndims(#)];', ...
               '#', shown), ...
        sprintf('\ny = [y; flat(%s)];\nend\n\n', strjoin(kept, ', ')), callees, ...
        "function y = flat(varargin)\ny = [];\nfor k = 1:nargin, y = [y; varargin{k}(:)]; end\nend\n"];
end

function text = variables()
text = 'a, b, c, d, p, n, k, m, C, S, T, h, x, z';
end

% The variables after the code, or {} if it fails or leaves them unfit for differences.
function state = attempt(state, code)
try
  [state{:}] = evaluated(code, state{:});
  [C, S, T, h] = state{9:12};
  arrays = [state(1:5), C(:).', {S.u, S.v, T.u, h(0.5)}];
  is_fit = iscell(C) && isstruct(T) && numel(arrays) < 20 && all(cellfun('isclass', arrays, 'double'));
  for k = 1:numel(arrays)
    is_fit = is_fit && numel(arrays{k}) <= 24 && isreal(arrays{k}) && all(abs(arrays{k}(:)) < 30);
  end
catch
  is_fit = false;
end
if ~is_fit
  state = {};
end
end

function [a, b, c, d, p, n, k, m, C, S, T, h, x, z] = ...
  evaluated(code, a, b, c, d, p, n, k, m, C, S, T, h, x, z)
eval(code);
end

function [text, state, callees] = block(state, count, depth, is_in_loop, is_in_callee)
text = '';
callees = '';
for trial = 1:8 * count
  [code, written, called] = statement(state, depth, is_in_loop, is_in_callee);
  after = attempt(state, code);
  if ~isempty(after)
    [text, state, callees, count] = deal([text, written, "\n"], after, [callees, called], count - 1);
  end
  if count == 0, break; end
end
if is_in_loop && rand() < 0.35
  jump = pick({'break', 'continue', merge(is_in_callee, 'return', 'break')});
  jump = expanded(['if <test>, ', jump, "; end\n"]);
  text = merge(rand() < 0.5, [jump, text], [text, jump, expanded("<v> = <v> * 0.9;\n")]);
end
end

% `written` does what `code` does, maybe by a call of one of the `callees`.
function [code, written, callees] = statement(state, depth, is_in_loop, is_in_callee)
callees = '';
choice = rand() * (1 + depth);
if choice > 0.4 || depth > 2
  code = expanded('<statement>;');
elseif choice < 0.08 && depth == 0
  code = block(state, 1 + draw(2), 1, false, true);
  code = [code, expanded("if <test>, return; end\n"), block(state, 1, 1, false, true)];
  % The call is inlined, known only at run time, or recursive.
  call = pick({'[#] = $(#, 0);', 'f = {@$, @sin}; [#] = f{1 + (x(1) > 9)}(#, 0);', '[#] = $(#, x(1) < 9);'});
  callee = ["function [#] = $(#, is_again)\nif is_again, [#] = $(#, x(1) > 9); return; end\n", ...
            code, "end\n\n"];
  texts = strrep(strrep({call, callee}, '#', variables()), '$', sprintf('part%d', draw(1e6)));
  [written, callees] = texts{:};
  return;
else
  is_loop = choice < 0.25;
  forms = merge(is_loop, '<loop>', '<branch>');
  code = strrep(expanded(forms), '#', sprintf('trips%d', depth));
  while any(code == '$')
    at = find(code == '$', 1);
    inner = block(state, draw(3), depth + 1, is_in_loop || is_loop, is_in_callee);
    code = [code(1:at - 1), "\n", inner, code(at + 1:end)];
  end
end
written = code;
end

function text = expanded(text)
persistent rules;
if isempty(rules)
  rules = grammar();
end
for step = 1:1000
  [symbol, first, last] = regexp(text, '<([a-z]+)>', 'tokens', 'start', 'end', 'once');
  if isempty(symbol), return; end
  % Long texts come to an end by the first choices, which are the simplest.
  choices = rules.(symbol{1});
  text = [text(1:first - 1), pick(choices(1:min(end, merge(step > 9, 4, Inf)))), text(last + 1:end)];
end
end

function rules = grammar()
rules.v = {'a', 'b', 'c', 'd'};
rules.w = {'a', 'b', 'c', 'x', 'd', 'z', 'p', 'S.u', 'S.v', 'C{1}', 'C{end}', 'T(1).u', 'T(end).u', ...
           'C{k}'};
rules.place = {'a', 'b', 'c', 'd', 'a', 'b', 'p', 'S.u', 'C{<i>}', 'T(<i>).u', 'S.v'};
rules.i = {'1', 'end', 'k', 'n', '2', 'end + 1', 'end - 1', 'k + 1', '3'};
rules.s = {'<i>', ':', '<i>', 'm', '1:n', '2:end', '1:end - 1', 'end:-1:1', '[1, 1]', '[2; 1]', '[]', ...
           'k:n', '1:2:end', '<w> > 0.77', 'find(<w> < 0.93)', '[true, false]', 'true', 'false', ...
           '[1, 2; 2, 1]', 'm.''', 'int32(n)', 'ones(1, n)', '[k, n]', 'n + (0:1)', 'zeros(1, 0)'};
rules.subs = {'<s>', '<i>', '<s>, <s>', ':, <s>', '<s>, :', '<i>, <i>', '<s>', ':, :, <s>', ...
              '<s>, <s>, <s>'};
% Octave's own check of an empty store with three subscripts is erratic.
rules.put = {'<s>', '<i>', '<s>, <s>', ':, <s>', '<s>, :', '<i>, <i>', ':, :, <i>', '<i>, :, <i>'};
rules.dim = {'1', '2', '3', 'n'};
rules.e = {'<w>', '<w>', '<w>(<subs>)', '0.7', '<w>(<subs>)', '<w>(<subs>)', '<w>(<i>)', '<f>', '<f>', ...
           '(<e> <op> <e>)', '(<e> <op> <e>)', '(<e> <op> <e>)', '<shaped>', '<shaped>', 'k', 'h(<e>)'};
rules.op = {'+', '.*', '-', '.*'};
rules.f = {'sin(<e>)', 'tanh(<e>)', '(-<e>)', '(<e> .^ 2)', '(<e> ./ (2 + cos(<e>)))', 'sum(<e>)', ...
           'sum(<e>, <dim>)', 'prod(<e>)', 'cumsum(<e>)', 'mean(<e>, <dim>)', 'max(<e>)', ...
           'max(<e>, 0.81)', 'min(<e>, [], <dim>)', 'diff(<e>)', 'dot(<e>, <e>)', 'sort(<e>)', ...
           '(<e> / 3)', 'numel(<e>)', 'size(<e>, <dim>)', 'length(<e>)', '(<e> .* (<e> > 0.77))', ...
           'arrayfun(@(t) t * <e>, <w>)', 'cellfun(@(t) sum(t(:)), C)', 'kron(<w>(:), <w>(:, :))', ...
           'mean(<e>)', '(<w>(:, :) * <w>(:, :))', '(<w>(:).'' * <w>(:, :))', '(<w>(<i>) * <e>)', ...
           '(<e> * <w>(<i>))', 'atan2(<e>, 2 + <e> .^ 2)'};
rules.shaped = {'[<e>, <e>]', '[<e>; <e>]', '<w>.''', '<w>(:)', 'cat(<dim>, <e>, <e>)', ...
                'reshape(<e>, [], n)', 'reshape(<e>, 1, 1, [])', 'repmat(<e>, <dim>, <dim>)', ...
                'permute(<e>, [3, 1, 2])', 'squeeze(<e>)', 'zeros(size(<e>))', 'ones(n, k)', ...
                'zeros(0, n)', '[]', 'diag(<e>)', 'flipud(<e>)', '[C{:}]', '[T.u]', 'vertcat(C{<s>})', ...
                '(1:n)', 'circshift(<e>, 1)', 'triu(<e>)', 'eye(n)', 'linspace(<e>, <e>, n)', ...
                '[<e>, <e>; <e>]'};
rules.test = {'sum(<w>(:)) > 1.77', 'k == 2', 'x(1) < 0.77', 'k < n', 'isempty(<e>)', 'isscalar(<e>)', ...
              '<e> > 0.77', 'numel(<w>) > n', '<test> && <test>', '<test> || <test>', 'isvector(<e>)', ...
              'size(<w>, 1) == size(<w>, 2)', 'any(<w>(:) > 1.23)', 'isequal(size(<w>), size(<w>))'};
rules.statement = {'<place> = <e>', '<place> = <e> <op> <e>', '<place>(<put>) = <e>', ...
                   '<place>(<put>) = <e>', '<place>(<put>) = <e> <op> <e>', '<v> = <w>', ...
                   '<place>(<subs>) = []', '<whole>', '<held>', '<held>', 'a = a <op> <e>', ...
                   'b(<i>) = b(<i>) <op> <e>', 'd = [d, <e>]', 'd = [d; <e>]', 'a(m) = a(m) + <e>', ...
                   '[<place>, <place>] = deal(<e>, <e>)', '<v> = <shaped>', '<v> = <f>'};
rules.whole = {'n = min(numel(<w>), 4)', 'n = 1 + mod(n, 3)', 'n = size(<w>, <dim>)', 'm = [m(end), k]', ...
               'm = find(<w> > 0.77)', '[n, k] = size(<w>)', '[<v>, m] = sort(<e>)', ...
               '[<v>, m] = max(<e>)', 'm = 1:n', 'n = 1 + (<test>)', 'm(<i>) = n'};
rules.held = {'C = {<e>, <e>}', 'C = [C, {<e>}]', 'C(<s>) = []', 'C = C(<s>)', 'C(<s>) = {<e>}', ...
              'C(<s>) = C(<s>)', 'C = num2cell(<e>)', 'C = {T.u}', '[C{1:2}] = deal(<e>, <e>)', ...
              'C = cell(1, n)', '[<v>, <v>] = C{:}', ...
              'C = cellfun(@(t) t .* <e>, C, ''UniformOutput'', false)', 'C = C.''', ...
              'S = struct(''u'', <e>, ''v'', <e>)', 'S.(char(116 + n)) = <e>', 'T(<i>) = T(<i>)', ...
              'T(<s>) = []', 'T = T(<s>)', 'T = [T, struct(''u'', <e>)]', 'T = struct(''u'', C)', ...
              '[T.u] = deal(<e>)', '[T.u] = C{:}', 'T(<i>) = struct(''u'', <e>)', ...
              'old = S; S.u = <e>; S.v = old.u', 'old = C; C{<i>} = <e>; <v> = old{<i>}', ...
              'h = @(t) t .* <w>', 'h = @(t) h(t) + <e>', 'h = @sin', 'S.w.q{n} = <e>; <v> = S.w.q{end}', ...
              'C{<i>, <i>} = <e>', 'T(<i>).w = <e>; <v> = T(1).w', 'S = setfield(S, ''u'', <e>)', ...
              'S.w = T; T = S.w(<s>)', 'S.c = C; S.c{<i>}(<i>) = <e>; C = S.c', ...
              'try, <v> = <e> + <e>; catch, <v> = <e>; end'};
rules.loop = {'for k = 1:n $end', 'for k = 1:3 $end', 'for k = numel(<w>):-1:1 $end', 'for k = m $end', ...
              'for <v> = <w> $end', 'for k = 2:length(<w>) $end', ...
              '# = 0; while # < 3 && (<test>), # = # + 1; $end', ...
              '# = 0; while true, # = # + 1; if # > 2, break; end $end', ...
              '# = 0; do # = # + 1; $until # > 1', 'for # = 1:2 $end', 'for # = C, <v> = #{1}; $end'};
rules.branch = {'if <test> $end', 'if <test> $else $end', 'if <test> $elseif <test> $else $end', ...
                'switch n, case 1 $case {2, 4} $otherwise $end'};
end

function choice = pick(choices)
choice = choices{draw(numel(choices))};
end

function k = draw(count)
k = ceil(count * rand());
end
