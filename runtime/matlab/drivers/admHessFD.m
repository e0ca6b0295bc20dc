function [H, J, varargout] = admHessFD(f, seeds, varargin)
%ADMHESSFD Hessians by central differences, which need no source.
%   [H, JW, Y1, ...] = ADMHESSFD(F, SEEDS, X1, ..., OPTS) takes and gives what admHessian does.
%
%   See also ADMHESSIAN.
if nargin < 2
  adjoin_usage('admHessFD');
end
[H, J, varargout] = adjoin_hessian(adjoin_job(f, varargin, nargout - 2), seeds, 'fd');
end
