function check_derivatives(f, args, varargin)
%CHECK_DERIVATIVES Hold the modes against central differences and each other, and their values against F's.
%   Options, as names and values: 'nargout' (1), 'independents' (all), 'tolerance' (1e-6, relative to the
%   largest entry), and 'hessian' (false), which also checks the second derivatives of the results' sum.
settings = struct('nargout', 1, 'independents', 1:numel(args), 'tolerance', 1e-6, 'hessian', false);
for k = 1:2:numel(varargin)
  assert(isfield(settings, varargin{k}), 'unknown option %s', varargin{k});
  settings.(varargin{k}) = varargin{k + 1};
end
options = admOptions('independents', settings.independents, 'nargout', settings.nargout);
[values, vector_values, forward_values, reverse_values] = deal(cell(1, settings.nargout));
[values{:}] = f(args{:});
count = numel(stacked(args(settings.independents)));
direction = sin(1:count).';
% The vector mode gets a further direction, so that it always has several.
[vector, vector_values{:}] = admDiffVFor(f, [eye(count), direction], args{:}, options);
[forward, forward_values{:}] = admDiffFor(f, direction, args{:}, options);
[reverse, reverse_values{:}] = admDiffRev(f, 1, args{:}, options);
compare_values('values of vector mode', vector_values, values);
compare_values('values of forward mode', forward_values, values);
compare_values('values of reverse mode', reverse_values, values);
expected = differences(@(at) stacked(results_of(f, at, settings.nargout)), args, settings.independents);
compare('vector mode and differences', vector(:, 1:count), expected, settings.tolerance);
compare('forward and vector mode', forward, vector(:, end), settings.tolerance / 1000);
compare('reverse and vector mode', reverse, vector(:, 1:count), settings.tolerance / 1000);
if settings.hessian
  weights = cos(1:size(forward, 1));
  gradient = @(step) admDiffRev(f, weights, moved(args, settings.independents, step * direction){:}, options);
  expected = (gradient(1e-5) - gradient(-1e-5)).' / 2e-5;
  compare('Hessian and differences', admHessian(f, {weights, 1, direction}, args{:}, options), expected, ...
          10 * settings.tolerance);
end
end

function results = results_of(f, args, count)
results = cell(1, count);
[results{:}] = f(args{:});
end

function J = differences(g, args, independents)
x = stacked(args(independents));
J = zeros(numel(g(args)), numel(x));
for k = 1:numel(x)
  step = zeros(size(x));
  step(k) = 1e-6 * max(1, abs(x(k)));
  J(:, k) = (g(moved(args, independents, step)) - g(moved(args, independents, -step))) / (2 * step(k));
end
end

function args = moved(args, independents, step)
args(independents) = shifted(args(independents), step);
end

% Adds the leading entries of step to the numbers in v, and gives back the rest.
function [v, step] = shifted(v, step)
if isnumeric(v) || islogical(v)
  v = v + reshape(step(1:numel(v)), size(v));
  step = step(numel(v) + 1:end);
elseif iscell(v)
  for k = 1:numel(v)
    [v{k}, step] = shifted(v{k}, step);
  end
elseif isstruct(v)
  [contents, step] = shifted(by_field(v), step);
  v = reshape(cell2struct(contents, fieldnames(v), 2), size(v));
end
end

function x = stacked(v)
if isnumeric(v) || islogical(v)
  x = double(full(v(:)));
elseif iscell(v)
  parts = cellfun(@stacked, v, 'UniformOutput', false);
  x = vertcat(zeros(0, 1), parts{:});
elseif isstruct(v)
  x = stacked(by_field(v));
else
  x = zeros(0, 1);
end
end

function contents = by_field(s)
contents = struct2cell(s(:)).';
end

function compare_values(what, actual, expected)
for k = 1:numel(expected)
  if ~isequal(size(actual{k}), size(expected{k})) || ~strcmp(class(actual{k}), class(expected{k}))
    error('%s: result %d has another size or class', what, k);
  end
end
compare(what, stacked(actual), stacked(expected), 1e-11);
end

function compare(what, actual, expected, tolerance)
if ~isequal(size(actual), size(expected))
  error('%s: size %s, not %s', what, mat2str(size(actual)), mat2str(size(expected)));
end
scale = max([1; abs(expected(isfinite(expected(:)))(:))]);
agrees = abs(actual - expected) <= tolerance * scale | actual == expected | (isnan(actual) & isnan(expected));
[row, column] = find(~agrees, 1);
if ~isempty(row)
  error('%s: entry (%d, %d) is %s, not %s', what, row, column, num2str(full(actual(row, column)), 10), ...
        num2str(full(expected(row, column)), 10));
end
end
