function [H, J, varargout] = admHessian(f, seeds, varargin)
%ADMHESSIAN Hessians, or their products with seeds.
%   [H, JW, Y1, ...] = ADMHESSIAN(F, SEEDS, X1, ..., OPTS), where SEEDS is W, {Y, W} or {Y, V, W}, and each
%   may be 1 for the identity. Page k of H is V * (sum over i of Y(k, i) * the Hessian of dependent i) * W, so
%   the seed 1 gives an n-by-n-by-m array. Y = 'sum' is a row of ones. JW is the Jacobian times W.
%
%   Option hessianStrategy is 't1rev', which runs once for each row of Y and column of W, or 't2for' or
%   'for2', which run once for each row of V and column of W.
%
%   Example, a Hessian-vector product:
%     Hv = admHessian(@(x) sum(x .^ 3), [1; 0], [1; 2])
%
%   See also ADMDIFFREV, ADMTAYLORFOR, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admHessian');
end
job = adjoin_job(f, varargin, nargout - 2);
[H, J, varargout] = adjoin_hessian(job, seeds, job.options.hessianStrategy);
end
