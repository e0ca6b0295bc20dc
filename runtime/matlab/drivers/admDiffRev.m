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
count = nargin;
if count == 3 && nargout < 3
  [is_done, J, varargout] = adjoin_repeat(f, S, varargin{1});
  if is_done
    return
  end
elseif count < 2
  adjoin_usage('admDiffRev');
end
job = adjoin_job(f, varargin, nargout - 1);
[variant, roles] = adjoin_prepare(job, 'reverse');
if variant.has_private_state
  original = adjoin_original(job);
end
varied = job.values(roles == '1');
try
  varargout = cell(size(job.dependents));
  [varargout{:}, tape] = variant.forward(job.values{:});
  if variant.has_private_state
    adjoin_original(job, {original, varargout});
  end
  dependents = varargout(job.dependents == '1');

  % The gradient of a real scalar for one array is the call that optimisers repeat.
  y = dependents{1};
  if isscalar(dependents) && isscalar(varied) && isfloat(y) && isscalar(y) && isreal(y) && ...
      ~variant.is_imaginary && isfloat(varied{1}) && isa(S, 'double') && isscalar(S) && S == 1 && ...
      (job.is_plain || (isempty(job.options.JPattern) && isempty(job.options.jac_nzpattern)))
    J = variant.backward(tape, 1);
    J = full(double(real(J(:).')));
    if numel(J) == numel(varied{1})
      if count == 3 && isscalar(job.dependents)
        adjoin_remember(job.values{:}, variant);
      end
      return
    end
  end
  J = adjoin_backward(variant, tape, varied, dependents, S, job.options);
catch problem
  adjoin_forget(problem);
end
end
