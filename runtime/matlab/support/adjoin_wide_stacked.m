function d = adjoin_wide_stacked(d, count)
%ADJOIN_WIDE_STACKED A wide derivative as ADiMat has it: each array in it has the size [COUNT, size(value)].
if isnumeric(d)
  if size(d, 1) == 0
    d = zeros([count, size(d)]);
  end
elseif isa(d, 'adjoin_directions')
  each = adjoin_each_direction(d);
  d = adjoin_wide_joined(each, false(size(each{1})));
elseif iscell(d) || isstruct(d)
  d = adjoin_leafwise(@(part) adjoin_wide_stacked(part, count), d);
end
end
