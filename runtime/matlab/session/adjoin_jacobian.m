function [J, results, variant] = adjoin_jacobian(job, mode, S)
%ADJOIN_JACOBIAN What admDiffFor and admDiffVFor do, with the variants of MODE.
%   VARIANT is the one that ran, if the order is 1 and the seed is real, and otherwise [].
[S, pattern, colours] = adjoin_seed(S, numel(adjoin_flatten(job.values(job.inputs))), job.options, false);
if job.is_plain || (isscalar(job.options.derivOrder) && job.options.derivOrder == 1)
  [J, results, variant] = adjoin_forward(job, mode, S);
  if ~isreal(S)
    variant = [];
  end
else
  variant = [];
  [J, results] = adjoin_taylor(job, mode, S, adjoin_orders(job.options, pattern));
end
J = adjoin_uncompressed(J, pattern, colours);
end
