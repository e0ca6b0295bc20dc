function [H, J, varargout] = admHessFor(f, seeds, varargin)
%ADMHESSFOR Hessians by second-order forward mode.
%   [H, JW, Y1, ...] = ADMHESSFOR(F, SEEDS, X1, ..., OPTS) takes and gives what admHessian does.
%
%   See also ADMHESSIAN.
if nargin < 2
  adjoin_usage('admHessFor');
end
[H, J, varargout] = adjoin_hessian(adjoin_job(f, varargin, nargout - 2), seeds, 't2for');
end
