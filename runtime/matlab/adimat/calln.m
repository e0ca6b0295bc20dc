function result = calln(map, varargin)
% CALLN  Apply a linear function of several derivatives to each direction.
%   R = calln(@H, ...) is H(...) for each direction of the adjoin_directions objects among the arguments.
%
%   See also call.
if any(cellfun('isclass', varargin, 'adjoin_directions'))
  result = call(map, varargin{:});
else
  result = map(varargin{:});
end
end
