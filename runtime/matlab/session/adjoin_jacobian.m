function [J, results] = adjoin_jacobian(job, mode, S)
%ADJOIN_JACOBIAN What admDiffFor and admDiffVFor do, with the variants of MODE.
[S, pattern, colours] = adjoin_seed(S, numel(adjoin_flatten(job.values(job.inputs))), job.options, false);
if job.is_plain || (isscalar(job.options.derivOrder) && job.options.derivOrder == 1)
  [J, results] = adjoin_forward(job, mode, S);
else
  [J, results] = adjoin_taylor(job, mode, S, adjoin_orders(job.options, pattern));
end
J = adjoin_uncompressed(J, pattern, colours);
end
