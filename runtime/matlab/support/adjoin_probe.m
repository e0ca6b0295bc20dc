function [tangent, direction, restorer] = adjoin_probe(f, varied, globals, given, pattern)
% ADJOIN_PROBE  A tangent of a function in an arbitrary direction, for a solver's rule to adapt its points to.
%   [TANGENT, DIRECTION, RESTORER] = adjoin_probe(F, VARIED, GLOBALS, ARGUMENTS, PATTERN) gives a handle to
%   call as [G_Y, Y] = TANGENT(DIRECTION, F, ...), with a tangent before each argument whose digit in PATTERN
%   is 1. DIRECTION is for what F captures. VARIED says which of that matters: true, false, or a cell or
%   structure of those. GLOBALS comes from a rule's varied_globals. While RESTORER lives, those globals have
%   a direction too, and warnings of points with no derivative are held back. Arguments must keep their sizes.
%
%   G = adjoin_probe(V) is such a direction for the value V. It is the same in every run.
if nargin == 1
  tangent = direction_for(f, true, 0);
  return
end
[names, suffix] = globals{:};
listed = regexp(names, '\S+', 'match');
shadows = strcat(listed, suffix);
changed = [{'adjoin_has_warned'}, shadows];
before = cellfun(@adjoin_global, changed, 'UniformOutput', false);
warnings = warning('off', 'adjoin:undefined');
restorer = onCleanup(@() restore(warnings, changed, before));
count = 2000;
for k = 1:numel(listed)
  [direction, count] = direction_for(adjoin_global(listed{k}), true, count);
  adjoin_global(shadows{k}, direction);
end

% A variant takes a passive whole number for a constant, and the first argument will change.
model = [{f}, given];
model{2}(1) = 0.5 + 1i * imag(given{1}(1));
if ~islogical(varied) || varied
  direction = direction_for(f, varied, 1000);
  trial = [given; given];
  try
    tangent = adjoin_variant('tangent', ['1', pattern], 1, names, '', model);
    [~, ~] = tangent(direction, f, trial{[pattern == '1'; true(size(pattern))]});
    return
  catch problem
    % To a variant all that F captures is varied, even what the caller's derivative does not need.
    if ~strcmp(problem.identifier, 'adjoin:refused')
      rethrow(problem);
    end
    warning('adjoin:inaccurate', ['a solver''s points are not adapted to the derivatives of what its ', ...
                                  'function captures, so those may be inaccurate: %s'], problem.message);
  end
end
direction = [];
by_others = adjoin_variant('tangent', ['0', pattern], 1, names, '', model);
tangent = @(~, varargin) by_others(varargin{:});
end

function restore(warnings, names, values)
warning(warnings);
for k = 1:numel(names)
  adjoin_global(names{k}, values{k});
end
end

% COUNT numbers have been drawn before. Parameters that are 0 or tiny get a direction of about 1.
function [direction, count] = direction_for(value, varied, count)
if islogical(varied) && ~varied
  direction = adjoin_zeros(value);
elseif isfloat(value)
  direction = double(real(value));
  at = 1:numel(value);
  if issparse(value)
    at = find(value);
  end
  draws = count + (1:numel(at))';
  direction(at) = max(abs(reshape(value(at), [], 1)), 1) .* (0.5 + mod(draws .^ 2 * 0.6180339887, 1));
  direction(isinf(direction)) = 0;
  count = count + numel(at);
elseif iscell(value)
  direction = value;
  for k = 1:numel(value)
    [direction{k}, count] = direction_for(value{k}, part_of(varied, k), count);
  end
elseif isstruct(value)
  direction = value;
  for name = fieldnames(value)'
    for k = 1:numel(value)
      [direction(k).(name{1}), count] = direction_for(value(k).(name{1}), part_of(varied, name{1}), count);
    end
  end
elseif isa(value, 'function_handle')
  [direction, count] = direction_for(adjoin_captured(value), varied, count);
else
  direction = adjoin_zeros(value);
  if isstruct(direction)
    [direction, count] = direction_for(adjoin_fields(value), varied, count);
  end
end
end

function varied = part_of(varied, key)
if iscell(varied) && ~ischar(key) && key <= numel(varied)
  varied = varied{key};
elseif isstruct(varied) && ischar(key) && isfield(varied, key)
  varied = varied.(key);
else
  varied = true;
end
end
