function [J, varargout] = admDiff(f, S, varargin)
%ADMDIFF Jacobian, or its product with a seed, in the mode that suits.
%   [J, Y1, ...] = ADMDIFF(F, S, X1, ..., OPTS) runs the driver that OPTS.mode names: 'F' admDiffFor, 'f'
%   admDiffVFor, 'r' admDiffRev or 't' admTaylorVFor. Without a mode, a seed with n rows gives J*S, and
%   otherwise one with m columns gives S*J. The seed 1 runs in reverse if m < OPTS.reverseModeSwitch * n. F
%   runs once more to find m, unless OPTS.functionResults is set.
%
%   See also ADMDIFFFOR, ADMDIFFREV, ADMOPTIONS.
if nargin < 2
  adjoin_usage('admDiff');
end
job = adjoin_job(f, varargin, nargout - 1);
mode = job.options.mode;
if isempty(mode)
  mode = suitable_mode(job, S);
end
drivers = {@admDiffFor, @admDiffVFor, @admDiffRev, @admTaylorVFor};
[J, varargout{1:nargout - 1}] = feval(drivers{adjoin_mode(mode)}, f, S, varargin{:});
end

function mode = suitable_mode(job, S)
mode = 'F';
n = numel(adjoin_flatten(job.values(job.inputs)));
is_identity = ~isnumeric(S) || isequal(S, 1);
if ~isequal(adjoin_orders(job.options, []), 1) || (~is_identity && size(S, 1) == n)
  return
end
results = job.options.functionResults;
if isempty(results)
  results = adjoin_original(job);
elseif ~iscell(results)
  results = {results};
end
m = numel(adjoin_flatten(results(job.dependents == '1')));
if ~is_identity && size(S, 2) ~= m
  error('adjoin:seed', ['the seed is %d-by-%d, but the Jacobian is %d-by-%d\n', ...
        'help: give a seed with %d rows or with %d columns'], size(S, 1), size(S, 2), m, n, n, m);
elseif ~is_identity || m < job.options.reverseModeSwitch * n
  mode = 'r';
end
end
