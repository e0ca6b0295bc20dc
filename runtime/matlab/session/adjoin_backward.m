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
J = zeros(numel(adjoin_flatten(varied)), size(S, 2));
for k = 1:size(S, 2) * ~isempty(J)
  for factor = factors
    weights = adjoin_unflatten(S(:, k) * factor', dependents);
    [adjoints{:}] = variant.backward(tape, weights{:});
    J(:, k) = J(:, k) + factor * real(adjoin_flatten(adjoints, varied));
  end
end
J = adjoin_uncompressed(J, pattern, colours).';
end
