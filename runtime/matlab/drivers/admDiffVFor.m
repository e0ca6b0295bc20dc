function [J, varargout] = admDiffVFor(f, S, varargin)
%ADMDIFFVFOR Jacobian, or its product with a seed, in ADiMat's vector forward mode.
%   [JS, Y1, ...] = ADMDIFFVFOR(F, S, X1, ..., OPTS) is admDiffFor, except that it always runs F once for all
%   the columns of S, and so needs memory for all. It prefers hand-written rules named adimat_diff_X, and
%   leaves d_F.m beside F.m.
%
%   See also ADMDIFFFOR, ADMOPTIONS.
global adjoin_latest
if nargin < 2
  adjoin_usage('admDiffVFor');
end
for shortcut = adjoin_latest
  [is_done, J, varargout] = shortcut{1}(shortcut{2}, 2, f, S, varargin, nargout - 1, 1);
  if is_done
    return
  end
end
[J, varargout] = adjoin_drive(2, f, S, varargin, nargout - 1);
end
