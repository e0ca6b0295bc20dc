function at = adjoin_ties(values, extreme)
%ADJOIN_TIES The positions of the values that equal their extreme, which may be NaN, as a column.
if isnan(extreme)
  at = find(isnan(values(:)));
else
  at = find(values(:) == extreme);
end
end
