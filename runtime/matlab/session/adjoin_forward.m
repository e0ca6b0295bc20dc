function [J, results] = adjoin_forward(job, mode, S, guides)
%ADJOIN_FORWARD Run a job's tangent for each column of the seed S.
%   GUIDES, if given, are values whose layout the dependents' derivatives have.
if ~isreal(S)
  job.roles(job.roles == '1') = 'c';
end
[variant, roles] = adjoin_prepare(job, mode);
[seeds, slots] = adjoin_slots(roles);
inputs = cell(1, slots(end));
inputs(slots) = job.values;
varied = inputs(seeds + 1);
[tangents, slots] = adjoin_slots(job.dependents);
outputs = cell(1, slots(end));
count = size(S, 2);
if count == 0
  S = zeros(size(S, 1), 1);
end
if variant.has_private_state
  original = adjoin_original(job);
end
state = [];
if count > 1
  state = adjoin_state();
end
forward = variant.forward;
for k = 1:max(count, 1)
  if k > 1 && ~isempty(state)
    state = adjoin_state(state);
  end
  inputs(seeds) = adjoin_unflatten(S(:, k), varied);
  try
    [outputs{:}] = forward(inputs{:});
  catch problem
    adjoin_forget(problem);
  end
  if nargin < 4
    guides = outputs(tangents + 1);
  end
  column = adjoin_flatten(outputs(tangents), guides);
  if k == 1
    results = outputs(slots);
    J = zeros(numel(column), count);
  end
  J(:, k) = column;
end
J = J(:, 1:count);
if variant.has_private_state
  adjoin_original(job, {original, results});
end
end
