function direction = admGetDD(g, i)
% ADMGETDD  One direction of a derivative.
%   D = admGetDD(G, I) is direction I of G, shaped like the value. G may be a cell or structure.
%
%   See also admGetNDD, admSetDD.
if isa(g, 'adjoin_directions')
  direction = g{i};
elseif iscell(g) || isstruct(g)
  direction = adjoin_leafwise(@(part) admGetDD(part, i), g);
elseif isnumeric(g) && adjoin_is_direction_first()
  extents = size(g);
  direction = reshape(g(i, :), [extents(2:end), 1]);
else
  direction = g;
end
end
