function [J, varargout] = admDiffFD(f, S, varargin)
%ADMDIFFFD Jacobian, or its product with a seed, by finite differences.
%   [JS, Y1, ...] = ADMDIFFFD(F, S, X1, ..., OPTS) takes the arguments of admDiffFor, and needs no source. The
%   options fdMode, fdStep and fdAccuracyOrder choose the formula. With option derivOrder, the result has a
%   page for each order k listed, which holds the k-th directional derivatives divided by k!.
%
%   Example, a Hessian from gradients:
%     H = admDiffFD(@admDiffRev, 1, @(x) sum(x .^ 3), 1, [1 2], admOptions('i', 3))
%
%   See also ADMDIFFCOMPLEX, ADMDIFFFOR, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admDiffFD');
end
job = adjoin_job(f, varargin, nargout - 1);
[S, pattern, colours] = adjoin_seed(S, numel(adjoin_flatten(job.values(job.inputs))), job.options, false);
orders = adjoin_orders(job.options, pattern);
if max(orders) > 4
  error('adjoin:options', 'differences of order %d are lost in rounding\nhelp: use admTaylorFor', ...
        max(orders));
end
steps = [];
weights = [];
for k = 1:numel(orders)
  [points, own] = stencil(orders(k), job.options);
  step = adjoin_step(job, orders(k));
  weights(numel(steps) + (1:numel(points)), k) = own / step ^ orders(k);
  steps = [steps, points * step];
end
count = numel(steps);
[F, varargout] = adjoin_samples(job, @(k) S(:, ceil(k / count)) * steps(mod(k - 1, count) + 1), ...
                                count * size(S, 2));
J = zeros(size(F, 1), size(S, 2), numel(orders));
for p = 1:size(S, 2)
  % The weights add up to 0 only nearly, so the common part is taken out first.
  samples = F(:, (p - 1) * count + (1:count));
  J(:, p, :) = reshape((samples - samples(:, 1)) * weights, [], 1, numel(orders));
end
J = adjoin_uncompressed(J, pattern, colours);
end

function [points, weights] = stencil(order, options)
% The weights give the coefficient of this order of the polynomial through the points.
accuracy = options.fdAccuracyOrder;
if isempty(accuracy)
  accuracy = 1;
elseif ~(isnumeric(accuracy) && isscalar(accuracy) && any(accuracy == 1:8))
  error('adjoin:options', ...
        'option ''fdAccuracyOrder'' is out of range\nhelp: give a whole number from 1 to 8');
end
if strcmp(options.fdMode, 'central')
  reach = floor((order - 1) / 2) + ceil(accuracy / 2);
  points = -reach:reach;
elseif strcmp(options.fdMode, 'forward')
  points = 0:order + accuracy - 1;
elseif strcmp(options.fdMode, 'backward')
  points = 1 - order - accuracy:0;
else
  error('adjoin:options', ...
        'option ''fdMode'' is unknown\nhelp: give ''central'', ''forward'' or ''backward''');
end
weights = zeros(numel(points), 1);
for k = 1:numel(points)
  others = points([1:k - 1, k + 1:end]);
  coefficients = poly(others);
  weights(k) = coefficients(end - order) / prod(points(k) - others);
end
end
