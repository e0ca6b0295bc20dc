function [text, kept] = adjoin_shortcut(driver, f, given, asked, job, variant)
%ADJOIN_SHORTCUT Write straight-line Octave code for calls like the one that ADJOIN_DRIVE has just made.
%   The code returns at once unless the function, arguments, options, path and sources are such that the long
%   way would do the same job with VARIANT. TEXT and KEPT are for ADJOIN_REMEMBER. After KEPT, the code takes
%   the arguments of ADJOIN_DRIVE, and how many frames it is below the driver.
values = job.values;
job.values = {};
options = job.options;
is_unchecked = any(options.nochecks);
job.options = [];
if job.is_plain
  job.options = options;
end
% The files on the stack matter to an anonymous function: see ADJOIN_PREPARE. They begin with the driver's.
stack = dbstack(2, '-completenames');
kept = {variant.forward, variant.backward, variant, job, variant.place, [stack.file], variant.scope, ...
        values{1}};
if_anew = lines('stack = dbstack(depth, ''-completenames'');', unless('strcmp([stack.file], kept{6})'));
names = [{'f'}, adjoin_numbered('x', 1:numel(values) - 1)];
level = variant.level * ~ischar(f); % a name must be compared
[guard, kept] = adjoin_guard(names, [{f}, values(2:end)], job.roles, level, kept, if_anew);
received = names(2:end);
option_guard = '';
if ~job.is_plain
  received{end + 1} = 'options';
  [option_guard, kept] = guard_options(given{end}, options, kept);
end
text = '';
if isempty(guard) || (ischar(f) && numel(f) > 64) || isempty(received) || ...
    (~job.is_plain && isempty(option_guard))
  return
elseif ischar(f)
  guard = [guard, lines('f = kept{8};')];
end

if is_unchecked
  sources = unless('strcmp([pwd, path], kept{5})');
  opening = 'adjoin_session.checked(:) = adjoin_session.epoch;';
else
  [sources, kept] = guard_sources(variant, kept);
  opening = 'adjoin_session.epoch += 1;';
end
has_pattern = ~isempty(options.JPattern) || ~isempty(options.jac_nzpattern);
if driver == 3
  run = reverse(names, values, job, ~has_pattern && ~variant.is_imaginary);
else
  run = forward(names, values, job, ~has_pattern && ~variant.is_wide, driver == 1);
end
call = sprintf('driver == %d && asked == %d && numel(values) == %d', driver, asked, numel(given));
text = lines('function [is_done, J, results] = NAME(kept, driver, f, S, values, asked, depth)', ...
             'global adjoin_session adjoin_has_warned', 'is_done = J = results = 0;', unless(call), ...
             ['[', listed(received), '] = values{:};'], 'UNPACK', 'try', guard, option_guard, sources, ...
             'catch', 'return', 'end', ...
             opening, 'adjoin_session.scope = kept{7};', ...
             sprintf('adjoin_session.is_complex = %d;', variant.is_complex), 'adjoin_has_warned = 0;', ...
             'try', run, 'catch problem', ...
             'adjoin_session.checked(strcmp(adjoin_session.keys, kept{3}.key)) = adjoin_session.epoch;', ...
             'adjoin_forget(problem);', 'end', 'is_done = 1;', 'end');
end

function [text, kept] = guard_options(given, options, kept)
% Joining two structures fails unless their fields are the same. Of the options that do not decide the job,
% such as the patterns, the shortcut reads those it needs afresh.
text = '';
fields = fieldnames(given);
if ~isscalar(given) || numel(fields) ~= numel(fieldnames(options)) || ~all(isfield(options, fields)) || ...
    ~all(isfield(admOptions(), fields) | strncmp(fields, 'x_', 2)) || ...
    (any(options.forceTransform) && ~any(options.nochecks))
  return
end
contents = struct2cell(given);
counts = cellfun('prodofsize', contents);
is_number = ismember(fields, {'independents', 'dependents', 'nargout', 'functionHandles', 'derivOrder', ...
                              'forceTransform', 'nochecks'}) & counts > 0;
if ~all(cellfun(@(v) isrow(v) && (isa(v, 'double') || islogical(v)), contents(is_number)))
  return
end
first = numel(kept);
kept = [kept, {cell2struct(cell(size(fields)), fields), cat(3, 0 * counts, counts), ...
               numel(fields) + find(is_number), [contents{is_number}], options.flags, options.parameters}];
text = lines(sprintf('both = struct2cell([kept{%d}, options]);', first + 1), ...
             unless(sprintf('cellfun(''prodofsize'', both) == kept{%d}', first + 2)));
if any(is_number)
  text = [text, unless(sprintf('[both{kept{%d}}] == kept{%d}', first + [3, 4]))];
end
if ~isempty(options.flags)
  text = [text, unless(sprintf('strcmp(options.flags, kept{%d})', first + 5))];
end
if ~isempty(options.parameters)
  text = [text, unless(sprintf('isequal(options.parameters, kept{%d})', first + 6))];
end
if ~isempty(options.functionResults)
  text = [text, unless(sprintf('iscell(options.functionResults) == %d', iscell(options.functionResults)))];
end
end

function [text, kept] = guard_sources(variant, kept)
% A change that another call has seen has dropped all shortcuts, so the session's stamps are this one's too.
global adjoin_session
watched = variant.watched;
paths = adjoin_session.paths(watched);
first = numel(kept);
text = lines(unless('strcmp([pwd, path], kept{5})'), 'adjoin_refresh(kept{3}.watched);', ...
             unless('adjoin_session.versions(kept{3}.watched) == kept{3}.versions'));
entries = [adjoin_session.watched{watched}];
if any([entries.kind] == 'c') || ~strcmp([pwd(), path()], variant.place)
  return
end
% The status of '.' also tells whether the current folder is the same.
paths(strcmp(paths, pwd())) = {'.'};
kept = [kept, {path(), watched}, paths];
count = numel(watched);
text = lines(sprintf('switch path\ncase kept{%d}\notherwise\nreturn\nend', first + 1), ...
             sprintf('t%d = stat(kept{%d});\n', [1:count; first + 2 + (1:count)]), ...
             sprintf('if [%s] == adjoin_session.stamps(kept{%d}, :)', ...
                     sprintf('t%d.ctime, t%d.ino; ', [1:count; 1:count]), first + 2), 'else', text, 'end');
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
  swept = lines(['J = ', column, '.'';'], ...
                sprintf('if ~(strcmp(typeinfo(J), ''%s'') && numel(J) == %d)', full_type(n), n), ...
                sprintf('J = real(adjoin_flatten({%s}, {%s})).'';', listed(adjoints), varied), 'end');
  sweep = ['[', listed(adjoints), '] = kept{2}(tape, '];
  text = lines(['switch [typeinfo(', y, '), typeinfo(S)]'], 'case ''scalarscalar''', [sweep, 'S);'], ...
               swept, 'case ''matrixmatrix''', ['if size_equal(S, ', y, '(:).'')'], ...
               [sweep, 'reshape(S, size(', y, ')));'], swept, 'else', text, 'end', 'otherwise', text, 'end');
end
text = lines(sprintf('[%s, tape] = kept{1}(%s);', listed(results), listed(names)), ...
             ['results = {', listed(results), '};'], text);
end

function text = forward(names, values, job, is_simple, has_choice)
is_varied = job.roles == '1';
text = lines(sprintf('[S, pattern, colours] = adjoin_seed(S, %d, %s, false);', ...
                     numel(adjoin_flatten(values(job.inputs))), options_of(job)), ...
             unless('isreal(S)'), 'job = kept{4};', ['job.values = {', listed(names), '};']);
if has_choice
  text = [text, unless('adjoin_goes_wide(job.values, S, kept{3}.largest) == kept{3}.is_wide')];
end
text = lines(text, '[J, results] = adjoin_tangents(job, kept{3}, job.roles, S, []);', ...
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
flatten = sprintf('J = adjoin_flatten({%s}, {%s});', ...
                  listed(outputs(tangents)), listed(outputs(tangents + 1)));
if isscalar(tangents)
  [g, y] = outputs{tangents + [0, 1]};
  flatten = lines(['switch [typeinfo(', g, '), typeinfo(', y, ')]'], 'case ''scalarscalar''', ...
                  ['J = ', g, ';'], 'case ''matrixmatrix''', ['if size_equal(', g, ', ', y, ')'], ...
                  ['J = ', g, '(:);'], 'else', flatten, 'end', 'otherwise', flatten, 'end');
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
