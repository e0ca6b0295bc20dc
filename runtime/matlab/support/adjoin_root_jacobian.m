function J = adjoin_root_jacobian(f, x)
% ADJOIN_ROOT_JACOBIAN  The Jacobian of a function at its root.
%   J = adjoin_root_jacobian(F, X) raises an error unless X is close to an isolated root of F, since only that
%   is a differentiable function of F's parameters.
tangent = adjoin_variant('tangent', '01', 1, '', '', {f, x});
residual = f(x);
J = zeros(numel(residual), numel(x));
for k = 1:numel(x)
  unit = zeros(size(x));
  unit(k) = 1;
  [column, ~] = tangent(f, unit, x);
  J(:, k) = column(:);
end

if numel(residual) ~= numel(x)
  refuse(f, sprintf('it has %d equations for %d unknowns', size(J)), ...
         'solve a square system, such as the normal equations');
end
balanced = J ./ max(abs(J), [], 2);
if ~(rcond(balanced ./ max(abs(balanced), [], 1)) > eps)
  refuse(f, 'the Jacobian is singular there', 'pose equations whose root is simple');
end
if ~(norm(J \ residual(:)) <= 1e-2 * max(norm(x(:)), 1))
  refuse(f, 'the solver has not found one', 'give it a better start, or more iterations');
end
end

function refuse(f, cause, remedy)
captured = adjoin_captured(f);
parts = struct2cell(captured);
handles = [parts(cellfun('isclass', parts, 'function_handle')); {f}];
adjoin_refuse(func2str(handles{1}), ['cannot differentiate its root: ', cause], remedy);
end
