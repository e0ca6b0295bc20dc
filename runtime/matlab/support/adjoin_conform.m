function a = adjoin_conform(a, old)
%ADJOIN_CONFORM An adjoint, made to fit the value OLD that an assignment has since extended or replaced.
%   Elements, cells and fields that OLD lacks are dropped. What only OLD has, or has in another class,
%   is zero.
if isnumeric(old) || islogical(old) || ischar(old)
  if isnumeric(a)
    a = adjoin_crop(a, size(old));
  else
    a = adjoin_zeros(old);
  end
elseif iscell(old) && iscell(a)
  a = conform_cells(adjoin_crop(a, size(old)), old);
elseif isstruct(old) && isstruct(a)
  a = conform_structures(a, old);
elseif isstruct(a) && ~iscell(old)
  a = adjoin_conform(a, adjoin_zeros(old));
else
  a = adjoin_zeros(old);
end
end

function a = conform_cells(a, old)
% Most cells hold matrices that fit already, and these tests find them without a call for each.
fits = cellfun('isclass', a, 'double') & cellfun('isclass', old, 'double') & ...
       cellfun('size', a, 1) == cellfun('size', old, 1) & ...
       cellfun('size', a, 2) == cellfun('size', old, 2) & ...
       cellfun('prodofsize', a) == cellfun('prodofsize', old);
a(~fits) = cellfun(@adjoin_conform, a(~fits), old(~fits), 'UniformOutput', false);
end

function fitted = conform_structures(a, old)
fitted = old;
sz = size(old);
names = fieldnames(old);
is_shared = isfield(a, names);
for k = 1:numel(names) * ~isempty(old)
  name = names{k};
  if is_shared(k)
    cells = adjoin_crop(reshape({a.(name)}, size(a)), sz);
  else
    cells = cell(sz);
  end
  cells = conform_cells(cells, reshape({old.(name)}, sz));
  [fitted.(name)] = cells{:};
end
end
