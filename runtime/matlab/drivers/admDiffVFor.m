function [J, varargout] = admDiffVFor(f, S, varargin)
%ADMDIFFVFOR Jacobian, or its product with a seed, in ADiMat's vector forward mode.
%   [JS, Y1, ...] = ADMDIFFVFOR(F, S, X1, ..., OPTS) is admDiffFor, except that it prefers hand-written rules
%   named adimat_diff_X, and leaves d_F.m beside F.m.
%
%   See also ADMDIFFFOR, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admDiffVFor');
end
[J, varargout] = adjoin_drive(2, f, S, varargin, nargout - 1);
end
