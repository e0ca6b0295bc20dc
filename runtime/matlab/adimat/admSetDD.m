function g = admSetDD(g, i, direction)
% ADMSETDD  Replace one direction of a derivative.
%   G = admSetDD(G, I, D) puts D, which is shaped like the value, in direction I of G.
%
%   See also admGetNDD, admGetDD.
if isa(g, 'adjoin_directions')
  g{i} = reshape(direction, size(g));
elseif iscell(g) || isstruct(g)
  g = adjoin_leafwise(@(part, new) admSetDD(part, i, new), g, direction);
elseif adjoin_is_direction_first()
  g(i, :) = direction(:);
elseif i == 1
  g(:) = direction(:);
else
  error('adjoin:directions', 'admSetDD: a plain derivative has no direction %d', i);
end
end
