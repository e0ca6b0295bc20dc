function count = admGetNDD(g)
% ADMGETNDD  The number of directions in a derivative.
%   COUNT = admGetNDD(G) reads G in the layout that adimat_derivclass has chosen. G may be a cell or
%   structure.
%
%   See also admGetDD, admSetDD.
if isstruct(g)
  g = struct2cell(g);
end
count = 1;
if iscell(g)
  for k = 1:numel(g)
    count = max(count, admGetNDD(g{k}));
  end
elseif adjoin_is_direction_first()
  count = size(g, 1);
end
end
