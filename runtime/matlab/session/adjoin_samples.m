function [Y, results] = adjoin_samples(job, step_of, count)
%ADJOIN_SAMPLES The dependents after each of COUNT steps from the independents, and the results at no step.
%   STEP_OF(K) is step K as a column. Every run sees the same random numbers and globals, and these are left
%   as the run at no step leaves them.
state = adjoin_state();
results = cell(size(job.dependents));
[results{:}] = feval(job.values{:});
after = adjoin_state();
is_dependent = job.dependents == '1';
y = adjoin_flatten(results(is_dependent));
Y = zeros(numel(y), count);
values = job.values;
independents = values(job.inputs);
outputs = results;
for k = 1:count
  step = step_of(k);
  if ~any(step)
    Y(:, k) = y;
    continue
  elseif ~isempty(state)
    state = adjoin_state(state);
  end
  values(job.inputs) = adjoin_moved(independents, adjoin_unflatten(step, independents));
  [outputs{:}] = feval(values{:});
  column = adjoin_flatten(outputs(is_dependent));
  if numel(column) ~= numel(y)
    error('adjoin:step', ['the results of %s change their size within a step\n', ...
          'help: take a smaller step, or use admDiffFor'], func2str(values{1}));
  end
  Y(:, k) = column;
end
adjoin_state(after);
end
