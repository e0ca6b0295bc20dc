function [H, J, varargout] = admDiffFor2(f, seeds, varargin)
%ADMDIFFFOR2 Hessians by forward mode over forward mode.
%   [H, JW, Y1, ...] = ADMDIFFFOR2(F, SEEDS, X1, ..., OPTS) takes and gives what admHessian does.
%
%   See also ADMHESSIAN.
if nargin < 2
  adjoin_usage('admDiffFor2');
end
[H, J, varargout] = adjoin_hessian(adjoin_job(f, varargin, nargout - 2), seeds, 'for2');
end
