function [text, kept] = adjoin_shortcut(driver, f, given, asked, job, variant)
%ADJOIN_SHORTCUT Write straight-line Octave code for driver calls like the one that ADJOIN_DRIVE has just made.
%   The code returns at once unless the function, arguments, options, path and sources are such that the long
%   way would do the same job with VARIANT. TEXT and KEPT are for ADJOIN_REMEMBER.
values = job.values;
job.values = {};
options = job.options;
is_unchecked = any(options.nochecks);
job.options = [];
if job.is_plain
  job.options = options;
end
% This function stands where the shortcut will, so the stack is the same. Why it matters: see ADJOIN_PREPARE.
stack = dbstack(1, '-completenames');
kept = {variant.forward, variant.backward, variant, job, variant.place, [stack.file], variant.scope, values{1}};
if_anew = lines('stack = dbstack(1, ''-completenames'');', unless('strcmp([stack.file], kept{6})'));
names = [{'f'}, adjoin_numbered('x', 1:numel(values) - 1)];
[guard, kept] = adjoin_guard(names, [{f}, values(2:end)], job.roles, variant.level * ~ischar(f), kept, if_anew);
received = names(2:end);
option_guard = '';
if ~job.is_plain
  received{end + 1} = 'options';
  [option_guard, kept] = guard_options(given{end}, kept);
end
text = '';
if isempty(guard) || isempty(received) || (~job.is_plain && isempty(option_guard))
  return
elseif ischar(f)
  guard = [guard, lines('f = kept{8};')];
end

if is_unchecked
  sources = '';
  opening = 'adjoin_session.checked(:) = adjoin_session.epoch;';
else
  [sources, kept] = guard_sources(variant.watched, kept);
  opening = 'adjoin_session.epoch += 1;';
end
has_pattern = ~isempty(options.JPattern) || ~isempty(options.jac_nzpattern);
if driver == 3
  run = reverse(names, values, job, ~has_pattern && ~variant.is_imaginary);
else
  run = forward(names, values, job, ~has_pattern);
end
text = lines('function [is_done, J, results] = NAME(kept, driver, f, S, values, asked)', ...
             'global adjoin_session adjoin_has_warned', 'is_done = J = results = 0;', ...
             unless(sprintf('driver == %d && asked == %d && numel(values) == %d', driver, asked, numel(given))), ...
             ['[', listed(received), '] = values{:};'], ...
             'try', guard, option_guard, unless('strcmp([pwd, path], kept{5})'), sources, ...
             'catch', 'return', 'end', ...
             opening, 'adjoin_session.scope = kept{7};', ...
             sprintf('adjoin_session.is_complex = %d;', variant.is_complex), 'adjoin_has_warned = 0;', ...
             'try', run, 'catch problem', ...
             'adjoin_session.checked(strcmp(adjoin_session.keys, kept{3}.key)) = adjoin_session.epoch;', ...
             'adjoin_forget(problem);', 'end', 'is_done = 1;', 'end');
end

function [text, kept] = guard_options(options, kept)
% Only these decide the job. The patterns and their colours are read afresh by each call that has any.
numbers = {'admopts', 'independents', 'dependents', 'nargout', 'functionHandles', 'derivOrder', ...
           'forceTransform', 'nochecks'};
others = {'functionResults', 'JPattern', 'jac_nzpattern', 'flags', 'parameters'};
short = {'i', 'd', 'r', 'JP', 'o', 'f', 'p'};
fields = fieldnames(options);
standard = fieldnames(admOptions());
text = '';
if ~all(isfield(options, standard)) || sum(~strncmp(fields, 'x_', 2)) ~= numel(standard) || ...
    (any(options.forceTransform) && ~any(options.nochecks))
  return
end
tests = sprintf('isstruct(options) && numfields(options) == %d && ~any(isfield(options, kept{%d}))', ...
                numel(fields), numel(kept) + 1);
kept{end + 1} = short;
empties = {};
for name = [numbers, others]
  value = options.(name{1});
  field = ['options.', name{1}];
  if isempty(value)
    empties{end + 1} = field;
  elseif any(strcmp(name{1}, numbers)) && (isnumeric(value) || islogical(value))
    % As the condition of an if, a comparison fails for an empty value, and for any element that differs.
    text = [text, unless([field, ' == ', mat2str(double(value))])];
    if ~isscalar(value) || any(strcmp(name{1}, {'independents', 'dependents', 'nargout', 'derivOrder'}))
      tests = sprintf('%s && numel(%s) == %d', tests, field, numel(value));
    end
  elseif strcmp(name{1}, 'functionResults')
    tests = sprintf('%s && iscell(%s) == %d && numel(%s) == %d', tests, field, iscell(value), field, ...
                    numel(value));
  elseif ~any(strcmp(name{1}, {'JPattern', 'jac_nzpattern'}))
    kept{end + 1} = value;
    comparisons = {'isequal', 'strcmp'};
    tests = sprintf('%s && %s(%s, kept{%d})', tests, comparisons{1 + ischar(value)}, field, numel(kept));
  end
end
text = [unless(tests), text];
if ~isempty(empties)
  text = [text, unless(['cellfun(''isempty'', {', listed(empties), '})'])];
end
end

function [text, kept] = guard_sources(watched, kept)
% A change that another call has seen has dropped all shortcuts, so the session's stamps are this one's too.
global adjoin_session
kept{end + 1} = watched;
list = sprintf('kept{%d}', numel(kept));
text = lines(['adjoin_refresh(', list, ');'], ...
             unless(['adjoin_session.versions(', list, ') == kept{3}.versions']));
entries = [adjoin_session.watched{watched}];
if any([entries.kind] == 'c')
  return
end
count = numel(watched);
reads = sprintf('t%d = stat(kept{%d});\n', [1:count; numel(kept) + (1:count)]);
kept = [kept, adjoin_session.paths(watched)];
stamps = sprintf('t%d.ctime, t%d.ino; ', [1:count; 1:count]);
text = lines(reads, ['if [', stamps, '] == adjoin_session.stamps(', list, ', :)'], 'else', text, 'end');
end

function text = reverse(names, values, job, is_simple)
is_varied = job.roles == '1';
results = adjoin_numbered('r', 1:numel(job.dependents));
dependents = results(job.dependents == '1');
varied = listed(names(is_varied));
text = sprintf('J = adjoin_backward(kept{3}, tape, {%s}, {%s}, S, %s);', varied, listed(dependents), ...
               options_of(job));
adjoints = adjoin_numbered('a', 1:sum(is_varied));
[~, column, n] = adjoin_layout(adjoints, values(is_varied), '');
if is_simple && isscalar(dependents) && n > 0
  y = dependents{1};
  sweep = @(seed) lines(sprintf('[%s] = kept{2}(tape, %s);', listed(adjoints), seed), ['J = ', column, '.'';'], ...
                        sprintf('if ~(strcmp(typeinfo(J), ''%s'') && numel(J) == %d)', full_type(n), n), ...
                        sprintf('J = real(adjoin_flatten({%s}, {%s})).'';', listed(adjoints), varied), 'end');
  text = lines(['types = [typeinfo(', y, '), typeinfo(S)];'], ...
               'if strcmp(types, ''scalarscalar'')', sweep('S'), ...
               ['elseif strcmp(types, ''matrixmatrix'') && size_equal(S, ', y, '(:).'')'], ...
               sweep(['reshape(S, size(', y, '))']), 'else', text, 'end');
end
text = lines(sprintf('[%s, tape] = kept{1}(%s);', listed(results), listed(names)), ...
             ['results = {', listed(results), '};'], text);
end

function text = forward(names, values, job, is_simple)
is_varied = job.roles == '1';
text = lines(sprintf('[S, pattern, colours] = adjoin_seed(S, %d, %s, false);', ...
                     numel(adjoin_flatten(values(job.inputs))), options_of(job)), ...
             unless('isreal(S)'), 'job = kept{4};', ['job.values = {', listed(names), '};'], ...
             '[J, results] = adjoin_tangents(job, kept{3}, job.roles, S, []);', ...
             'J = adjoin_uncompressed(J, pattern, colours);');
[parts, ~, n] = adjoin_layout(names(is_varied), values(is_varied), 'S(%d:%d)');
if ~(is_simple && n > 0)
  return
end
[seeds, slots] = adjoin_slots(job.roles);
inputs(slots) = names;
inputs(seeds) = strrep(parts, sprintf('S(1:%d)', n), 'S');
[tangents, slots] = adjoin_slots(job.dependents);
outputs = adjoin_numbered('r', 1:slots(end));
flatten = sprintf('J = adjoin_flatten({%s}, {%s});', listed(outputs(tangents)), listed(outputs(tangents + 1)));
if isscalar(tangents)
  [g, y] = outputs{tangents + [0, 1]};
  flatten = lines(sprintf('if isfloat(%s) && size_equal(%s, %s)', y, g, y), ...
                  ['J = full(double(', g, '(:)));'], 'else', flatten, 'end');
end
text = lines(sprintf('if strcmp(typeinfo(S), ''%s'') && iscolumn(S) && numel(S) == %d', full_type(n), n), ...
             sprintf('[%s] = kept{1}(%s);', listed(outputs), listed(inputs)), ...
             ['results = {', listed(outputs(slots)), '};'], flatten, 'else', text, 'end');
end

function name = options_of(job)
choices = {'options', 'kept{4}.options'};
name = choices{1 + job.is_plain};
end

function type = full_type(count)
types = {'scalar', 'matrix'};
type = types{1 + (count > 1)};
end

function text = unless(condition)
text = lines(['if ', condition], 'else', 'return', 'end');
end

function text = lines(varargin)
text = sprintf('%s\n', varargin{:});
end

function text = listed(items)
text = sprintf('%s, ', items{:});
text = text(1:end - 2);
end
