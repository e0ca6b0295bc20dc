function [J, varargout] = admDiffFor(f, S, varargin)
%ADMDIFFFOR Jacobian, or its product with a seed, in forward mode.
%   [JS, Y1, ...] = ADMDIFFFOR(F, S, X1, ..., OPTS) gives J*S and the results of F(X1, ...). F is a handle or
%   a name, and OPTS, from admOptions, is optional.
%
%   The independents hold n numbers and the dependents m: arrays in column-major order, cells element by
%   element, and structures field by field. J is m-by-n. S is n-by-p, or 1 for the identity, and the cost
%   grows with p. F runs once for all p directions if its arrays are small, and otherwise once for each. With
%   option derivOrder, the result has a page for each order listed, as in admTaylorVFor.
%
%   Example:
%     J = admDiffFor(@(x) x .^ 2, 1, [1 2 3])
%
%   See also ADMDIFFREV, ADMDIFFVFOR, ADMDIFF, ADMOPTIONS.
global adjoin_latest
if nargin < 2
  adjoin_usage('admDiffFor');
end
for shortcut = adjoin_latest
  [is_done, J, varargout] = shortcut{1}(shortcut{2}, 1, f, S, varargin, nargout - 1, 1);
  if is_done
    return
  end
end
[J, varargout] = adjoin_drive(1, f, S, varargin, nargout - 1);
end
