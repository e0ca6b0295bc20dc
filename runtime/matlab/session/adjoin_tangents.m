function [J, results] = adjoin_tangents(job, variant, roles, S, guides)
%ADJOIN_TANGENTS The runs of ADJOIN_FORWARD, once the variant is known. GUIDES is a cell, or [].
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
try
  inputs(seeds) = adjoin_unflatten(S(:, 1), varied);
  [outputs{:}] = forward(inputs{:});
  results = outputs(slots);
  if ~iscell(guides)
    guides = outputs(tangents + 1);
  end
  J = adjoin_flatten(outputs(tangents), guides);
  if count > 1
    m = numel(J);
    J = [J, zeros(m, count - 1)];
    has_state = true;
    if numel(S) <= 1e6
      S = full(S); % its columns are quicker to take
    end
    [spread, stacked] = adjoin_converters(varied, guides, S);
  end
  for k = 2:count
    if has_state
      state = adjoin_state(state);
      has_state = ~isempty(state);
    end
    inputs(seeds) = spread(S(:, k));
    [outputs{:}] = forward(inputs{:});
    column = stacked(outputs(tangents));
    if ~isa(column, 'double') || numel(column) ~= m
      column = adjoin_flatten(outputs(tangents), guides);
    end
    J(:, k) = column;
  end
catch problem
  adjoin_forget(problem);
end
J = J(:, 1:count);
if variant.has_private_state
  adjoin_original(job, {original, results});
end
end
