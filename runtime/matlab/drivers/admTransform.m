function [ok, message] = admTransform(f, varargin)
%ADMTRANSFORM Write the derivative of a function to a file beside it.
%   [OK, MESSAGE] = ADMTRANSFORM(F, OPTS) writes the file for OPTS.mode. OPTS is optional. For [y, w] = f(a,
%   b) with a and y active, that is
%     'F' (default)  [g_y, y, w] = g_f(g_a, a, b)  derivatives are shaped like their values
%     'f'            [d_y, y, w] = d_f(d_a, a, b)  they have the size [directions, size(value)]
%     'r'            [a_a, y, w] = a_f(a, b, a_y)
%     't'            [t_y, y, w] = t_f(t_a, a, b)  Taylor coefficients, [directions, orders, size(value)]
%   ADMTRANSFORM(F, INDEPENDENTS, DEPENDENTS, FLAGS, OPTS) takes positions, or names with commas between them.
%   FLAGS may give the mode, as in '-r'. If OK is not asked for, a failure is an error.
%
%   The drivers need no such call.
%
%   See also ADMCLEAN, ADMOPTIONS, ADMTRANSFORMPARAMETERS.
global adjoin_session
if isempty(adjoin_session)
  adjoin_start();
end
options = admOptions();
if ~isempty(varargin) && isstruct(varargin{end})
  options = admOptions(varargin{end});
  varargin(end) = [];
end
if nargin < 1 || numel(varargin) > 3
  error('adjoin:usage', 'admTransform cannot use these arguments\nhelp: call it as admTransform(@f, opts)');
end
given = {options.independents, options.dependents, ''};
is_given = ~cellfun('isempty', varargin);
given(is_given) = varargin(is_given);
options.flags = [options.flags, ' ', given{3}];
mode = [regexp([' ', options.flags, ' '], '(?<=\s-)[Ffrt](?=\s)', 'match'), {'F'}];
if ~isempty(options.mode)
  mode = {options.mode};
end
modes = {'tangent', 'vector', 'reverse', 'taylor'};
mode = modes{adjoin_mode(mode{1})};

adjoin_flags(options.flags);
public = adjoin_public(adjoin_name(f), listed(given{1}), listed(given{2}), options);
reply = adjoin_request(mode, ['"public":', adjoin_json(public)]);
% What the file calls at run time has to be held against its sources again too.
adjoin_session.epoch = adjoin_session.epoch + 1;
adjoin_watch(reply.sources, {});
if ~isempty(reply.public)
  adjoin_reload({reply.public});
end
message = strjoin([reply.errors, reply.warnings], newline());
if nargout > 0
  ok = reply.succeeded;
elseif ~reply.succeeded
  error('adjoin:refused', '%s', message);
elseif ~isempty(message)
  warning('adjoin:source', '%s', message);
end
end

function list = listed(given)
if ischar(given)
  list = regexp(given, '[^,\s]+', 'match');
elseif iscellstr(given)
  list = given;
elseif isnumeric(given) && all(given(:) >= 1 & given(:) == fix(given(:)))
  list = num2cell(given(:).');
else
  error('adjoin:options', 'independents and dependents are positions or names\nhelp: write [1 3] or ''a,c''');
end
end
