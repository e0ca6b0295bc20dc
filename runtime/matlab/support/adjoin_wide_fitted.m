function d = adjoin_wide_fitted(d, sz)
%ADJOIN_WIDE_FITTED The wide array D with the size SZ: reshaped if it has as many elements, and else expanded.
if numel(d) == prod(sz)
  d = reshape(d, sz);
else
  d = d + zeros(sz);
end
end
