function [T, varargout] = admTaylorVFor(f, S, varargin)
%ADMTAYLORVFOR Taylor coefficients of the orders listed in OPTS.derivOrder.
%   [T, Y1, ...] = ADMTAYLORVFOR(F, S, X1, ..., OPTS) is admTaylorFor with a page for each order in the list.
%
%   See also ADMTAYLORFOR, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admTaylorVFor');
end
[T, varargout] = adjoin_jacobian(adjoin_job(f, varargin, nargout - 1), 'vector', S);
end
