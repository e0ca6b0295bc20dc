function total = adjoin_masked_sum(total, w, x)
%ADJOIN_MASKED_SUM TOTAL, the sum of W .* X, less the terms that are NaN although W is 0.
if isnan(total)
  total = sum(adjoin_mask(w(:) .* x(:), w(:)));
end
end
