function a = adjoin_spread(w, sz, is_sparse)
%ADJOIN_SPREAD The adjoint of an array of size SZ from that of its sums, where the array may be sparse.
if is_sparse && size(w, 1) == 1
  a = adjoin_outer_product(ones(sz(1), 1), adjoin_expand(w, [1, sz(2)]).');
elseif is_sparse && size(w, 2) == 1
  a = adjoin_outer_product(w, ones(sz(2), 1));
else
  a = adjoin_expand(w, sz);
end
end
