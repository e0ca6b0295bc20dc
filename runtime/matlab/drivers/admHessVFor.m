function [H, J, varargout] = admHessVFor(f, seeds, varargin)
%ADMHESSVFOR Hessians by second-order forward mode, like admHessFor.
%   [H, JW, Y1, ...] = ADMHESSVFOR(F, SEEDS, X1, ..., OPTS) takes and gives what admHessian does.
%
%   See also ADMHESSIAN.
if nargin < 2
  adjoin_usage('admHessVFor');
end
[H, J, varargout] = adjoin_hessian(adjoin_job(f, varargin, nargout - 2), seeds, 't2for');
end
