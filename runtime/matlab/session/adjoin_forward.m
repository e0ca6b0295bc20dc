function [J, results, variant] = adjoin_forward(job, mode, S, guides)
%ADJOIN_FORWARD Run a job's tangent for the columns of the seed S.
%   GUIDES, if given, are values whose layout the dependents' derivatives have.
if ~isreal(S)
  job.roles(job.roles == '1') = 'c';
end
if strcmp(mode, 'vector')
  [variant, roles] = adjoin_prepare(job, 'wide_vector');
else
  [variant, roles] = tangent_for(job, S);
end
if nargin < 4
  guides = [];
end
[J, results] = adjoin_tangents(job, variant, roles, S, guides);
end

function [variant, roles] = tangent_for(job, S)
is_wide = adjoin_goes_wide(job.values, S, 0);
if is_wide
  [variant, roles] = adjoin_prepare(job, 'wide_tangent');
  is_wide = adjoin_goes_wide(job.values, S, variant.largest);
end
if ~is_wide
  [variant, roles] = adjoin_prepare(job, 'tangent');
end
end
