function [J, varargout] = admDiffComplex(f, S, varargin)
%ADMDIFFCOMPLEX Jacobian, or its product with a seed, by the complex step.
%   [JS, Y1, ...] = ADMDIFFCOMPLEX(F, S, X1, ..., OPTS) takes the arguments of admDiffFor, and needs no
%   source. It is exact to rounding if F is real and analytic as written: abs, max, comparisons and ' are not.
%   The step is option complexStep.
%
%   See also ADMDIFFFD, ADMDIFFFOR, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admDiffComplex');
end
job = adjoin_job(f, varargin, nargout - 1);
x = adjoin_flatten(job.values(job.inputs));
[S, pattern, colours] = adjoin_seed(S, numel(x), job.options, false);
step = job.options.complexStep;
if ~(isnumeric(step) && isscalar(step) && isreal(step) && isfinite(step) && step ~= 0)
  error('adjoin:options', 'option ''complexStep'' is not a step\nhelp: give one real number other than 0');
elseif ~isequal(adjoin_orders(job.options, []), 1)
  error('adjoin:options', 'the complex step gives only first derivatives\nhelp: use admTaylorFor');
elseif single(step) == 0 && adjoin_has_single(job.values)
  step = 1e-20; % the default would vanish
end
[F, varargout] = adjoin_samples(job, @(k) S(:, k) * (1i * step), size(S, 2));
if ~isreal(x) || ~isreal(S) || ~isreal(adjoin_flatten(varargout(job.dependents == '1')))
  error('adjoin:complex', ['the complex step needs real independents, dependents and seeds\n', ...
        'help: use admDiffFor or admDiffFD']);
end
J = adjoin_uncompressed(imag(F) / step, pattern, colours);
end
