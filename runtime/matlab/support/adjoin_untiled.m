function a = adjoin_untiled(w, sz)
%ADJOIN_UNTILED The sum of the tiles of size SZ in W: the transpose of REPMAT.
if isempty(w)
  a = zeros(sz);
  return
end
sz(end + 1:ndims(w)) = 1;
copies = size(w) ./ sz;
a = reshape(full(w), reshape([sz; copies], 1, []));
for dim = find(copies > 1)
  a = sum(a, 2 * dim);
end
a = reshape(a, sz);
end
