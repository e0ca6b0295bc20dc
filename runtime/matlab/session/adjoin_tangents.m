function [J, results] = adjoin_tangents(job, variant, roles, S, guides)
%ADJOIN_TANGENTS The runs of ADJOIN_FORWARD, once the variant is known. GUIDES is a cell, or [].
count = size(S, 2);
if count == 0
  S = zeros(size(S, 1), 1);
end
if variant.has_private_state
  original = adjoin_original(job);
end
[seeds, slots] = adjoin_slots(roles);
inputs = cell(1, slots(end));
inputs(slots) = job.values;
[tangents, slots] = adjoin_slots(job.dependents);
try
  if variant.is_wide
    [J, outputs] = at_once(variant.forward, inputs, seeds, slots(end), tangents, S, guides);
  else
    [J, outputs] = in_turn(variant.forward, inputs, seeds, slots(end), tangents, S, guides);
  end
catch problem
  adjoin_forget(problem);
end
results = outputs(slots);
J = J(:, 1:count);
if variant.has_private_state
  adjoin_original(job, {original, results});
end
end

% SEEDS and TANGENTS are the places of derivatives among the INPUTS and the WANTED results of FORWARD.

function [J, outputs] = at_once(forward, inputs, seeds, wanted, tangents, S, guides)
count = size(S, 2);
inputs(seeds) = adjoin_unflatten(reshape(full(S.'), [], 1), inputs(seeds + 1), 0, count);
outputs = cell(1, wanted);
[outputs{:}] = forward(count, inputs{:});
if ~iscell(guides)
  guides = outputs(tangents + 1);
end
J = reshape(adjoin_flatten(adjoin_wide_stacked(outputs(tangents), count), guides, count), count, []).';
end

function [J, first] = in_turn(forward, inputs, seeds, wanted, tangents, S, guides)
count = size(S, 2);
varied = inputs(seeds + 1);
if count > 1
  state = adjoin_state();
end
inputs(seeds) = adjoin_unflatten(S(:, 1), varied);
outputs = cell(1, wanted);
[outputs{:}] = forward(inputs{:});
first = outputs;
if ~iscell(guides)
  guides = outputs(tangents + 1);
end
J = adjoin_flatten(outputs(tangents), guides);
if count == 1
  return
end
m = numel(J);
J = [J, zeros(m, count - 1)];
has_state = true;
if numel(S) <= 1e6
  S = full(S); % its columns are quicker to take
end
[spread, stacked] = adjoin_converters(varied, guides, S);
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
end
