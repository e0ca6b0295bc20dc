function J = adjoin_backward(variant, tape, varied, dependents, S, options)
%ADJOIN_BACKWARD Run a backward sweep for each row of the seed S. VARIED and DEPENDENTS are cells of values.
%   A sweep gives the real part of a row, so a complex row takes two.
y = adjoin_flatten(dependents);
[S, pattern, colours] = adjoin_seed(S, numel(y), options, true);
factors = 1;
if variant.is_imaginary || ~isreal(y) || ~isreal(S)
  factors = [1, 1i];
end
adjoints = varied;
n = numel(adjoin_flatten(varied));
count = size(S, 2) * (n > 0);
J = zeros(n, size(S, 2));
if numel(S) <= 1e6
  S = full(S); % its columns are quicker to take
end
[spread, stacked] = adjoin_converters(dependents, varied, S);
backward = variant.backward;
for factor = factors
  weights = S * factor';
  for k = 1:count
    seeds = spread(weights(:, k));
    [adjoints{:}] = backward(tape, seeds{:});
    column = stacked(adjoints);
    if ~isa(column, 'double') || numel(column) ~= n
      column = adjoin_flatten(adjoints, varied);
    end
    if factor == 1
      J(:, k) = real(column);
    else
      J(:, k) = J(:, k) + 1i * real(column);
    end
  end
end
J = adjoin_uncompressed(J, pattern, colours).';
end
