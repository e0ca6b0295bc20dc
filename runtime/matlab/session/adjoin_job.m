function job = adjoin_job(f, values, asked)
%ADJOIN_JOB Read and check a driver's arguments.
%   JOB = ADJOIN_JOB(F, {X1, ..., OPTS}, ASKED), where the caller wants ASKED of F's results, has the fields
%     values      the handle, then the arguments
%     roles       a letter for each of those: see ADJOIN_DESCRIBE
%     inputs      the places of the independents in values
%     dependents  a digit for each result
%     options     all the options; is_plain says that none were given
%     is_new      whether the sources have yet to be checked in this driver call
persistent defaults names
if isempty(defaults)
  defaults = admOptions();
  names = fieldnames(defaults);
end
if ~isa(f, 'function_handle')
  f = adjoin_handle(f);
end
values = [{f}, values];
options = defaults;
is_plain = ~isfield(values{end}, 'admopts');
count = [];
if is_plain
  inputs = 2:numel(values);
  outputs = [];
else
  options = values{end};
  values(end) = [];
  if numel(struct2cell(options)) ~= numel(names) || ~all(isfield(options, names))
    options = admOptions(options);
  end
  inputs = 2:numel(values);
  if ~isempty(options.independents)
    inputs = 1 + positions(options.independents, numel(inputs), 'independents', 'arguments');
  end
  for k = options.functionHandles(:).'
    inputs(inputs == k + 1) = [];
  end
  outputs = options.dependents;
  count = options.nargout;
  if ~isempty(options.functionResults)
    count = 1;
    if iscell(options.functionResults)
      count = numel(options.functionResults);
    end
  elseif ~isempty(count) && ~(isnumeric(count) && isscalar(count) && count >= 1 && count == fix(count))
    error('adjoin:options', 'option ''nargout'' is not a count\nhelp: give a whole number from 1 up');
  end
  if ~isempty(options.flags)
    adjoin_flags(options.flags);
  end
end
if isempty(count)
  try
    count = nargout(f);
  catch
    count = -1; % a built-in, or a fault that the compiler will report better
  end
  if count < 0
    count = max([-count - 1, asked, 1, outputs(:).' * isnumeric(outputs)]);
  end
end
if count < asked || count == 0
  error('adjoin:results', ['%s gives %d results here, but %d are needed\n', ...
        'help: ask the driver for fewer, or set option ''nargout'''], func2str(f), count, max(asked, 1));
end
dependents = '';
if isempty(outputs)
  dependents(1:count) = '1';
else
  dependents(1:count) = '0';
  dependents(positions(outputs, count, 'dependents', 'results')) = '1';
end
roles = '';
roles(1:numel(values)) = '0';
roles(inputs) = '1';
% Handles and texts have no place in the Jacobian, and what a handle captures stays constant.
roles(cellfun('isclass', values, 'function_handle') | cellfun('isclass', values, 'char')) = '0';
job = struct('values', {values}, 'roles', roles, 'inputs', inputs, 'dependents', dependents, ...
             'options', options, 'is_plain', is_plain, 'is_new', true);
end

function list = positions(list, count, option, things)
list = list(:).';
if ~isnumeric(list) || any(list < 1 | list > count | list ~= fix(list)) || any(diff(list) <= 0)
  error('adjoin:options', ['option ''%s'' does not list positions among the function''s %d %s\n', ...
        'help: give whole numbers from 1 to %d in ascending order, or [] for all'], option, count, things, ...
        count);
end
end
