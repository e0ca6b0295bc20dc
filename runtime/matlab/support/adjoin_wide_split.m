function each = adjoin_wide_split(d, count)
%ADJOIN_WIDE_SPLIT A cell with the plain derivative for each of the COUNT directions of D.
if isnumeric(d) && ~isempty(d)
  last = ndims(d);
  each = num2cell(permute(d, [2:last, 1]), 1:last - 1);
elseif isa(d, 'adjoin_directions')
  each = adjoin_each_direction(d);
elseif iscell(d)
  each = of_cells(d, count);
elseif isstruct(d) && ~isempty(struct2cell(d))
  names = fieldnames(d);
  each = of_cells(struct2cell(d), count);
  for k = 1:count
    each{k} = reshape(cell2struct(each{k}, names, 1), size(d));
  end
else
  extents = size(d);
  if isnumeric(d) && extents(1) > 0
    d = zeros([extents(2:end), 1]);
  end
  each = cell(1, count);
  each(:) = {d};
end
end

function each = of_cells(d, count)
parts = cell(numel(d), count);
for j = 1:numel(d)
  own = adjoin_wide_split(d{j}, count);
  parts(j, :) = own(:);
end
each = cell(1, count);
for k = 1:count
  each{k} = reshape(parts(:, k), size(d));
end
end
