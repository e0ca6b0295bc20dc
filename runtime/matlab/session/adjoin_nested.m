function [T, results] = adjoin_nested(job, mode, directions, is_curve)
%ADJOIN_NESTED Derivatives of higher order, by tangents of tangents.
%   [T, RESULTS] = ADJOIN_NESTED(JOB, MODE, D, false) gives in T(:, k, p) the derivative in the directions
%   D(:, 1, p) to D(:, k, p). With true, D(:, k, p) is instead the k-th derivative of a curve through the
%   independents, and T(:, k, p) that of the curve through the dependents.
[~, order, count] = size(directions);
seed_role = 'p';
if ~isreal(directions)
  job.roles(job.roles == '1') = 'c';
  seed_role = 'q';
end
if any(job.options.nochecks) || any(job.options.forceTransform < 0)
  job.inputs = []; % an existing file cannot be differentiated again
end
varied = job.values(job.roles ~= '0');

% Each input is a value (source 0), or the part for one independent of one column of the directions.
outer = job;
source = zeros(size(job.roles));
part = cumsum(job.roles ~= '0');
orders = zeros(size(job.dependents));
for level = 1:order
  variant = adjoin_prepare(outer, mode);
  if level == 1
    has_private_state = variant.has_private_state;
  end
  [seeds, slots] = adjoin_slots(outer.roles);
  from = zeros(1, slots(end));
  from(slots) = 1:numel(slots);
  from(seeds) = from(seeds + 1);
  outer.values = [{variant.forward}, outer.values(from)];
  outer.roles = ['0', outer.roles(from)];
  source = [0, source(from)];
  part = [0, part(from)];
  seeds = seeds + 1;
  if is_curve
    source(seeds) = source(seeds) + 1;
  else
    source(seeds) = level;
    outer.roles(seeds) = seed_role;
  end
  % The next variant has only to know the shapes of the seeds.
  shapes = adjoin_unflatten(zeros(size(directions, 1), 1), varied);
  outer.values(seeds) = shapes(part(seeds));
  outer.is_new = false;

  [tangents, slots] = adjoin_slots(outer.dependents);
  orders(slots) = orders;
  orders(tangents) = level;
  outer.dependents = char('0' + (orders == level));
end

if has_private_state
  original = adjoin_original(job);
end
if count == 0
  directions = zeros(size(directions, 1), order);
end
state = adjoin_state();
outputs = cell(size(orders));
for p = 1:max(count, 1)
  if p > 1 && ~isempty(state)
    state = adjoin_state(state);
  end
  for level = 1:order
    seeds = adjoin_unflatten(directions(:, level, p), varied);
    outer.values(source == level) = seeds(part(source == level));
  end
  try
    [outputs{:}] = feval(outer.values{:});
  catch problem
    adjoin_forget(problem);
  end
  results = outputs(orders == 0);
  for level = 1:order
    column = adjoin_flatten(outputs(orders == level), results(job.dependents == '1'));
    if p == 1 && level == 1
      T = zeros(numel(column), order, count);
    end
    T(:, level, p) = column;
  end
end
T = T(:, :, 1:count);
if has_private_state
  adjoin_original(job, {original, results});
end
end
