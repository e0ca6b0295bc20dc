function [T, varargout] = admTaylorFor(f, S, varargin)
%ADMTAYLORFOR Taylor coefficients of all orders up to max(OPTS.derivOrder).
%   [T, Y1, ...] = ADMTAYLORFOR(F, S, X1, ..., OPTS) takes the arguments of admDiffFor. T(:, p, k) is the k-th
%   derivative in the direction S(:, p), divided by k!. The cost roughly triples with each order.
%
%   Example:
%     T = admTaylorFor(@exp, 1, 0, admOptions('derivOrder', 3))
%
%   See also ADMTAYLORVFOR, ADMHESSIAN, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admTaylorFor');
end
job = adjoin_job(f, varargin, nargout - 1);
job.options.derivOrder = 1:max(adjoin_orders(job.options, []));
[T, varargout] = adjoin_jacobian(job, 'tangent', S);
end
