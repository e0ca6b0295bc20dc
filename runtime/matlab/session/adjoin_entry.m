function varargout = adjoin_entry(mode, f, varied, dependents, inputs)
%ADJOIN_ENTRY What g_f, d_f, a_f and t_f do with the arguments that their own code was not written for.
%   [...] = ADJOIN_ENTRY(MODE, F, VARIED, DEPENDENTS, INPUTS) takes and gives what that function does. MODE is
%   'tangent', 'vector', 'reverse' or 'taylor'. VARIED and DEPENDENTS have a digit for each argument and
%   result of F; the last one holds for any further ones.
inputs = inputs(:).';
if strcmp(mode, 'reverse')
  varargout = reverse(f, varied, dependents, inputs, max(nargout, 1));
  return
end
varied = covering(varied, numel(inputs));
dependents = covering(dependents, max(nargout, 1));
[seeds, slots] = adjoin_slots(varied);
if ~isempty(slots) && slots(end) > numel(inputs)
  error('adjoin:usage', ['the derivative of %s was given a derivative without its value\n', ...
        'help: put a derivative before each independent argument'], func2str(f));
end
job = job_for(f, inputs(slots), varied, dependents);
values = inputs(seeds + 1);
if strcmp(mode, 'taylor')
  [tangents, results] = series(job, inputs(seeds), values);
else
  is_stacked = strcmp(mode, 'vector');
  [S, count] = seed_matrix(inputs(seeds), values, is_stacked);
  [J, results] = adjoin_forward(job, mode, S);
  tangents = derivatives(J, results(dependents == '1'), count, is_stacked);
end
[seeds, slots] = adjoin_slots(dependents);
varargout = cell(1, slots(end));
varargout(seeds) = tangents;
varargout(slots) = results;
end

function digits = covering(digits, count)
% The digits of as many values as fill COUNT places, where a varied one takes two.
digits = extended(digits, count);
digits = digits(cumsum(1 + (digits == '1')) - (digits == '1') <= count);
end

function digits = extended(digits, count)
padded = ['0', digits];
digits(end + 1:count) = padded(end);
digits = digits(1:count);
end

function job = job_for(f, values, varied, dependents)
job = adjoin_job(f, [values, {admOptions('nargout', numel(dependents))}], 0);
job.roles(['1', varied] == '0') = '0';
job.dependents = dependents;
job.inputs = []; % leaves the calling file as it is
end

function [S, count] = seed_matrix(given, values, is_stacked)
[first, count] = adjoin_extracted(given, values, 1, is_stacked);
S = adjoin_flatten(first, values);
for k = count:-1:2
  S(:, k) = adjoin_flatten(adjoin_extracted(given, values, k, is_stacked), values);
end
end

function g = derivatives(J, values, count, is_stacked)
directions = cell(1, size(J, 2));
for k = 1:size(J, 2)
  directions{k} = adjoin_unflatten(J(:, k), values);
end
g = directions{1};
if count > 0 || is_stacked
  g = adjoin_combined(directions, values, is_stacked);
end
end

function outputs = reverse(f, declared, dependents, inputs, wanted)
given = numel(inputs) - sum(dependents == '1');
if given < 0
  error('adjoin:usage', ['the adjoint of %s lacks arguments\n', ...
        'help: give those of %s, then an adjoint for each dependent result'], func2str(f), func2str(f));
end
varied = extended(declared, given);
% An argument that is left out keeps its place among the adjoints, unless it is varargin.
places = [varied, declared(given + 1:end - (nargin(f) < 0))] == '1';
dependents(end + 1:wanted - sum(places)) = '0';
job = job_for(f, inputs(1:given), varied, dependents);
[variant, roles] = adjoin_prepare(job, 'reverse');
values = job.values(roles == '1');
adjoints = values;
results = cell(1, numel(dependents));
if variant.has_private_state
  original = adjoin_original(job);
end
try
  [results{:}, tape] = variant.forward(job.values{:});
  [S, count] = seed_matrix(inputs(given + 1:end), results(dependents == '1'), false);
  J = zeros(numel(adjoin_flatten(values)), size(S, 2));
  for k = 1:size(S, 2) * ~isempty(J)
    weights = adjoin_unflatten(S(:, k), results(dependents == '1'));
    [adjoints{:}] = variant.backward(tape, weights{:});
    J(:, k) = adjoin_flatten(real_where_real(adjoints, values), values);
  end
catch problem
  adjoin_forget(problem);
end
if variant.has_private_state
  adjoin_original(job, {original, results});
end
outputs = cell(size(places));
outputs(varied == '1') = derivatives(J, inputs(varied == '1'), count, false);
outputs = [outputs(places), results];
end

function a = real_where_real(a, v)
if isnumeric(v) || islogical(v)
  if isreal(v)
    a = real(a);
  end
elseif iscell(v)
  a = cellfun(@real_where_real, a, v, 'UniformOutput', false);
elseif isstruct(v)
  for name = fieldnames(v).'
    for j = 1:numel(v)
      a(j).(name{1}) = real_where_real(a(j).(name{1}), v(j).(name{1}));
    end
  end
elseif adjoin_is_value_object(v)
  a = real_where_real(a, adjoin_fields(v));
end
end

function [tangents, results] = series(job, given, values)
% Taylor coefficients have the size [directions, orders, size(value)].
if isempty(given) || ~all(cellfun(@isnumeric, [given, values]))
  error('adjoin:usage', 'a t_ function takes only arrays as independents\nhelp: use admTaylorFor');
end
[count, order, ~] = size(given{1});
if any(cellfun(@numel, given) ~= count * order * cellfun(@numel, values))
  error('adjoin:derivative', ['Taylor coefficients do not fit their value\n', ...
        'help: give them the size [directions, orders, size(value)]']);
end
given = cellfun(@(t) reshape(t, count, order, []), given, 'UniformOutput', false);
curves = permute(cat(3, given{:}), [3, 2, 1]) .* factorial(1:order);
[T, results] = adjoin_nested(job, 'tangent', curves, true);
T = permute(T ./ factorial(1:order), [3, 2, 1]);
tangents = results(job.dependents == '1');
for k = 1:numel(tangents)
  if ~isnumeric(tangents{k})
    error('adjoin:usage', 'a t_ function gives only arrays as dependents\nhelp: use admTaylorFor');
  end
  used = numel(tangents{k});
  tangents{k} = reshape(T(:, :, 1:used), [count, order, size(tangents{k})]);
  T = T(:, :, used + 1:end);
end
end
