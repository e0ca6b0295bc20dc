function part = adjoin_piece(w, dim, sizes, k)
%ADJOIN_PIECE Operand K's part of the adjoint W of a concatenation along DIM.
%   SIZES is a cell of the operands' sizes.
sz = sizes{k};
if ~all(sz)
  part = reshape(w([]), sz);
  return
end
last = 0;
for n = 1:k
  % An empty operand takes no room in a result that has elements.
  extents = [sizes{n}, ones(1, dim)];
  extent = extents(dim) * all(extents);
  last = last + extent;
end
subs = cell(1, max(ndims(w), dim));
subs(:) = {':'};
subs{dim} = last - extent + 1:last;
part = w(subs{:});
end
