function y = adjoin_catenated(dim, cells)
%ADJOIN_CATENATED The contents of CELLS joined along DIM. As in brackets, empty operands are passed over.
if dim == 1
  y = vertcat(cells{:});
elseif dim == 2
  y = horzcat(cells{:});
else
  y = cat(dim, cells{:});
end
end
