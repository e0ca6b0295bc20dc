function [J, varargout] = admDiffRev(f, S, varargin)
%ADMDIFFREV Gradient, Jacobian, or a seed's product with it, in reverse mode.
%   [SJ, Y1, ...] = ADMDIFFREV(F, S, X1, ..., OPTS) gives S*J and the results of F(X1, ...). F is a handle or
%   a name, and OPTS, from admOptions, is optional.
%
%   J is m-by-n, laid out as for admDiffFor, so a gradient is a row. S is q-by-m, or 1 for the identity. F
%   runs once, and each row of S costs one backward sweep.
%
%   Example:
%     data = [1 2 3];
%     [g, cost] = admDiffRev(@(p) sum((p(1) * data - p(2)) .^ 2), 1, [2 1])
%
%   See also ADMDIFFFOR, ADMHESSIAN, ADMDIFF, ADMOPTIONS.
global adjoin_latest
if nargin < 2
  adjoin_usage('admDiffRev');
end
for shortcut = adjoin_latest
  [is_done, J, varargout] = shortcut{1}(shortcut{2}, 3, f, S, varargin, nargout - 1, 1);
  if is_done
    return
  end
end
[J, varargout] = adjoin_drive(3, f, S, varargin, nargout - 1);
end
