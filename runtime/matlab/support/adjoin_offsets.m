function at = adjoin_offsets(sz, positions, dim)
%ADJOIN_OFFSETS Linear indices into an array of size SZ, from POSITIONS along DIM such as SORT and MAX give.
if isempty(positions)
  at = positions;
  return
end
sz(end + 1:dim) = 1;
stride = prod(sz(1:dim - 1));
pages = prod(sz(dim + 1:end));
at = (1:stride).' + stride * (reshape(positions, stride, [], pages) - 1);
at = reshape(at + reshape(stride * sz(dim) * (0:pages - 1), 1, 1, pages), size(positions));
end
