function [H, J, varargout] = admHessRev(f, seeds, varargin)
%ADMHESSREV Hessians by forward mode over reverse mode.
%   [H, JW, Y1, ...] = ADMHESSREV(F, SEEDS, X1, ..., OPTS) takes and gives what admHessian does.
%
%   See also ADMHESSIAN.
if nargin < 2
  adjoin_usage('admHessRev');
end
[H, J, varargout] = adjoin_hessian(adjoin_job(f, varargin, nargout - 2), seeds, 't1rev');
end
