function [J, results, variant] = adjoin_forward(job, mode, S, guides)
%ADJOIN_FORWARD Run a job's tangent for the columns of the seed S.
%   GUIDES, if given, are values whose layout the dependents' derivatives have.
if ~isreal(S)
  job.roles(job.roles == '1') = 'c';
end
if adjoin_goes_wide(mode, job.values, S)
  mode = ['wide_', mode];
end
[variant, roles] = adjoin_prepare(job, mode);
if nargin < 4
  guides = [];
end
[J, results] = adjoin_tangents(job, variant, roles, S, guides);
end
