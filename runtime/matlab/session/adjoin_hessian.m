function [H, J, results] = adjoin_hessian(job, seeds, strategy)
%ADJOIN_HESSIAN What admHessian and its shortcuts do. STRATEGY is one of theirs, or 'fd'.
if ~iscell(seeds)
  seeds = {seeds};
end
Y = job.options.seedRev;
V = 1;
if isempty(seeds)
  seeds = {1};
elseif numel(seeds) > 3
  error('adjoin:seed', 'there are %d seeds\nhelp: give W, {Y, W} or {Y, V, W}', numel(seeds));
end
if numel(seeds) > 1 && (isempty(Y) || ~isequal(seeds{1}, 1))
  Y = seeds{1};
end
if numel(seeds) == 3
  V = seeds{2};
end
n = numel(adjoin_flatten(job.values(job.inputs)));
plain = admOptions();
W = adjoin_seed(or_identity(seeds{end}), n, plain, false);
V = or_identity(V);
if ~isequal(V, 1) && (~ismatrix(V) || size(V, 2) ~= n)
  error('adjoin:seed', ['the seed V is %d-by-%d, but the independents hold %d numbers\n', ...
        'help: give it %d columns, or 1 for the identity'], size(V, 1), size(V, 2), n, n);
end
V = adjoin_seed(V, n, plain, true);
if ~isreal(V) || ~isreal(W)
  error('adjoin:seed', 'the seeds V and W are complex\nhelp: pass their real and imaginary parts in turn');
end
if strcmp(strategy, 't1rev')
  [H, J, results] = over_reverse(job, Y, V, W);
elseif any(strcmp(strategy, {'t2for', 'for2', 'fd'}))
  [H, J, results] = by_pairs(job, Y, full(V), full(W), strcmp(strategy, 'fd'));
else
  error('adjoin:options', ...
        'option ''hessianStrategy'' is unknown\nhelp: give ''t1rev'', ''t2for'' or ''for2''');
end
end

function S = or_identity(S)
if isequal(size(S), [0, 0])
  S = 1;
end
end

function Y = weights_for(Y, m)
% One column for each page.
if ischar(Y) && any(strcmp(Y, {'s', 'sum'}))
  Y = ones(1, m);
end
Y = adjoin_seed(or_identity(Y), m, admOptions(), true);
end

function [H, J, results] = by_pairs(job, Y, V, W, is_differenced)
% With equal seeds, one triangle is enough.
is_symmetric = isequal(V, W);
is_needed = true(size(V, 2), size(W, 2));
if is_symmetric
  is_needed = triu(is_needed);
end
[rows, columns] = find(is_needed);
if is_differenced
  step = adjoin_step(job, 2);
  signs = [1, 1, -1, -1, 0, 0; 1, -1, 1, -1, 1, -1] .* [step, step, step, step, [1, 1] * adjoin_step(job, 1)];
  step_of = @(k) [V(:, rows(ceil(k / 6))), W(:, columns(ceil(k / 6)))] * signs(:, mod(k - 1, 6) + 1);
  [F, results] = adjoin_samples(job, step_of, 6 * numel(rows));
  second = (F(:, 1:6:end) - F(:, 2:6:end) - F(:, 3:6:end) + F(:, 4:6:end)) / (4 * step ^ 2);
  first = (F(:, 5:6:end) - F(:, 6:6:end)) / (2 * signs(2, 5));
else
  [T, results] = adjoin_nested(job, 'tangent', permute(cat(3, W(:, columns), V(:, rows)), [1, 3, 2]), false);
  first = permute(T(:, 1, :), [1, 3, 2]);
  second = permute(T(:, 2, :), [1, 3, 2]);
end
J = zeros(size(first, 1), size(W, 2));
J(:, columns) = first;
second = full(second.' * weights_for(Y, size(J, 1)));
H = zeros(numel(is_needed), size(second, 2));
H(is_needed(:), :) = second;
if is_symmetric
  H(columns + (rows - 1) * size(V, 2), :) = second;
end
H = reshape(H, [size(is_needed), size(second, 2)]);
end

function [H, J, results] = over_reverse(job, Y, V, W)
if any(job.options.nochecks) || any(job.options.forceTransform < 0)
  job.inputs = []; % an existing file cannot be differentiated again
end
variant = adjoin_prepare(job, 'reverse');
results = adjoin_original(job);
dependents = results(job.dependents == '1');
varied = job.values(job.roles == '1');
y = adjoin_flatten(dependents);
Y = weights_for(Y, numel(y));
n = size(W, 1);
factors = 1;
weight_role = 'p';
if variant.is_imaginary || ~isreal(y) || ~isreal(Y)
  factors = [1, 1i];
  weight_role = 'q';
end

outer = job;
outer.is_new = false;
outer.roles = ['000', job.roles, repmat(weight_role, size(dependents))];
outer.dependents = [repmat('1', size(varied)), job.dependents];
leading = [{both_sweeps(numel(job.values), numel(varied), numel(results), numel(dependents)), ...
            variant.forward, variant.backward}, job.values];
H = zeros(size(V, 2), size(W, 2), size(Y, 2));
J = zeros(numel(y), size(W, 2));
state = adjoin_state();
for k = 1:size(Y, 2) * (n > 0)
  for factor = factors
    adjoin_state(state);
    outer.values = [leading, adjoin_unflatten(Y(:, k) * factor', dependents)];
    [D, outputs] = adjoin_forward(outer, 'tangent', W, [varied, dependents]);
    H(:, :, k) = H(:, :, k) + factor * (V.' * real(D(1:n, :)));
    J = D(n + 1:end, :);
    if variant.has_private_state
      adjoin_original(job, {results, outputs(numel(varied) + 1:end)});
    end
  end
end
end

function sweeps = both_sweeps(values, adjoints, results, weights)
% A function that runs a forward sweep and then a backward one, written out for these counts.
name = sprintf('adjoin_sweeps_%d_%d_%d_%d', values, adjoints, results, weights);
file = [adjoin_folder(), '/', name, '.m'];
if ~isfile(file)
  list = @(letter, count) regexprep(sprintf([letter, '%d, '], 1:count), ', $', '');
  [x, a, r, w] = deal(list('x', values), list('a', max(adjoints, 1)), list('r', results), list('w', weights));
  adjoin_write(file, sprintf(['function [%s, %s] = %s(forward, backward, %s, %s)\n', ...
               '[%s, tape] = forward(%s);\n[%s] = backward(tape, %s);\nend\n'], ...
               a, r, name, x, w, r, x, a, w));
  rehash();
end
sweeps = str2func(name);
end
