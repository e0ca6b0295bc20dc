% Equations and minima. The value is the solver's own, and the derivative that of the implicit function.

function varargout = fzero(f, start, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@fzero, f, start, varargin{:});
extra = varargin(2:end);
if varies(f) || varies(extra)
  if varargout{3} < 0
    unsupported('where it has found a pole, a jump or nothing', 'give it an interval that holds a root');
  end
  varargout{1} = adjoin_implicit(like(varargout{1}, 0), @(x) feval(f, x, extra{:}));
end
end

function varargout = fsolve(f, start, varargin)
[varargout{1:max(nargout, 1)}] = adjoin_passively(@fsolve, f, start, varargin{:});
extra = varargin(2:end);
if varies(f) || varies(extra)
  varargout{1} = adjoin_implicit(like(varargout{1}, start), @(x) feval(f, x, extra{:}));
  if nargout > 4
    varargout{5} = unsupported('in its Jacobian', 'compute the Jacobian at the solution', varargout{5});
  end
end
end

% With the Jacobian frozen at the root, each step of Newton's method makes one more order right.
function root = adjoin_implicit(root, f)
n = numel(root);
J = reshape(double(adjoin_frozen(adjoin_root_jacobian(fixed(f), root), 1, root)), n, n);
x = root;
for k = (1:2)
  residual = f(x);
  x = x - like(reshape(J \ reshape(residual, n, 1), size(root)), root);
end
root = joined(root, x);
end

% The value, which is good for so many further derivatives with respect to the witness.
function value = adjoin_frozen(value, orders, witness)
if orders > 0
  value = adjoin_frozen(fixed(value), fixed(orders) - 1, fixed(witness));
else
  value = unsupported('(a root or a stiff ODE) more than twice', 'take differences of second derivatives', ...
                      value);
end
end

function varargout = adjoin_passively(solver, varargin)
given = fixed(varargin);
[varargout{1:max(nargout, 1)}] = passively(solver, given{:});
end

function options = optimset(varargin)
options = adjoin_passively(@optimset, varargin{:});
end

function varargout = pcg(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@pcg, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = gmres(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@gmres, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = bicgstab(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@bicgstab, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = bicg(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@bicg, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = cgs(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@cgs, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = qmr(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@qmr, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

function varargout = tfqmr(A, b, varargin)
[varargout{1:max(nargout, 3)}] = adjoin_passively(@tfqmr, A, b, varargin{:});
varargout{1} = adjoin_solved(varargout, A, b, varargin);
end

% The results are the solution, a flag and the relative residual. The options do not affect a solution.
function x = adjoin_solved(results, A, b, options)
x = results{1};
if ~isnumeric(A)
  x = unsupported('with a function for its matrix', 'pass the matrix itself', x);
elseif results{2} ~= 0 && ~(results{3} <= 1e-5)
  unsupported('where it has not converged', 'allow it more iterations, or give it a preconditioner');
elseif varies(A) || varies(b)
  x = joined(x, fixed(A) \ (b - A * x));
end
end
