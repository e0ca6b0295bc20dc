function result = call(map, varargin)
% CALL  Apply a linear function to each direction of a derivative.
%   R = call(@H, G, ...) is H(G, ...) for each direction of G. Any argument may be an adjoin_directions
%   object. In the layout 'vector_directderivs', G has the direction first, and so has R.
%
%   See also calln, adimat_derivclass.
has_directions = cellfun('isclass', varargin, 'adjoin_directions');
is_vector = ~any(has_directions) && adjoin_is_direction_first();
has_directions(1) = has_directions(1) || is_vector;
if ~any(has_directions)
  result = map(varargin{:});
  return
end
directions = cell(1, admGetNDD(varargin(has_directions)));
given = varargin;
for i = 1:numel(directions)
  given(has_directions) = admGetDD(varargin(has_directions), i);
  directions{i} = map(given{:});
end
if is_vector
  result = permute(cat(ndims(directions{1}) + 1, directions{:}), circshift(1:ndims(directions{1}) + 1, 1, 2));
else
  result = adjoin_directions(directions);
end
end
