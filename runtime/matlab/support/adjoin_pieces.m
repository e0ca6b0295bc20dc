function parts = adjoin_pieces(w, dim, operands)
%ADJOIN_PIECES The adjoints of the cells OPERANDS, from the adjoint W of their concatenation along DIM.
parts = operands;
is_empty = cellfun('isempty', operands);
parts(is_empty) = adjoin_zeros(operands(is_empty));
if all(is_empty(:))
  return
end
% Among cell arrays, any other operand became one cell.
is_wrapped = iscell(w) & ~is_empty & ~cellfun('isclass', operands, 'cell');
extents = cellfun('size', operands, dim);
extents(is_wrapped) = 1;
cuts = num2cell([size(w), ones(1, dim - ndims(w))]);
cuts{dim} = reshape(extents(~is_empty), 1, []);
if dim > ndims(w)
  parts(~is_empty) = {w};
else
  parts(~is_empty) = mat2cell(w, cuts{:});
end
parts(is_wrapped) = [parts{is_wrapped}];
end
