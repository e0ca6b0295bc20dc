function step = adjoin_step(job, order)
%ADJOIN_STEP The step for differences of this order: option 'fdStep', or one that suits the precision.
step = job.options.fdStep;
if isempty(step)
  % A step for doubles would be lost in a single.
  precisions = [eps(), double(eps('single'))];
  step = precisions(1 + adjoin_has_single(job.values(job.inputs))) ^ (1 / 2 ^ order);
elseif ~(isnumeric(step) && isscalar(step) && isfinite(step) && step ~= 0)
  error('adjoin:options', 'option ''fdStep'' is not a step\nhelp: give one number other than 0, or []');
end
end
