% Searches, whose source would give the derivative of their iterations rather than that of the solution.

function varargout = fminbnd(varargin)
varargout = adjoin_minimum(max(nargout, 1), @fminbnd, varargin);
end

function varargout = fminsearch(varargin)
varargout = adjoin_minimum(max(nargout, 1), @fminsearch, varargin);
end

function varargout = fminunc(varargin)
varargout = adjoin_minimum(max(nargout, 1), @fminunc, varargin);
end

function varargout = sqp(varargin)
varargout = adjoin_minimum(max(nargout, 1), @sqp, varargin);
end

function varargout = qp(varargin)
varargout = adjoin_minimum(max(nargout, 1), @qp, varargin);
end

function varargout = lsqnonneg(varargin)
varargout = adjoin_minimum(max(nargout, 1), @lsqnonneg, varargin);
end

function varargout = pqpnonneg(varargin)
varargout = adjoin_minimum(max(nargout, 1), @pqpnonneg, varargin);
end

function varargout = glpk(varargin)
varargout = adjoin_minimum(max(nargout, 1), @glpk, varargin);
end

function varargout = fmincon(varargin)
varargout = adjoin_minimum(max(nargout, 1), @fmincon, varargin);
end

function varargout = lsqnonlin(varargin)
varargout = adjoin_minimum(max(nargout, 1), @lsqnonlin, varargin);
end

function varargout = lsqcurvefit(varargin)
varargout = adjoin_minimum(max(nargout, 1), @lsqcurvefit, varargin);
end

function varargout = lsqlin(varargin)
varargout = adjoin_minimum(max(nargout, 1), @lsqlin, varargin);
end

function varargout = quadprog(varargin)
varargout = adjoin_minimum(max(nargout, 1), @quadprog, varargin);
end

function varargout = linprog(varargin)
varargout = adjoin_minimum(max(nargout, 1), @linprog, varargin);
end

function results = adjoin_minimum(count, minimiser, given)
results = cell(1, count);
[results{1:count}] = adjoin_passively(minimiser, given{:});
for k = (1:count)
  results{k} = unsupported('through its search', ...
                           'solve the conditions for a minimum with fsolve or fzero', results{k});
end
end
