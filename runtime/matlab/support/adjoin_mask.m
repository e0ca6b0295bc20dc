function p = adjoin_mask(p, d)
%ADJOIN_MASK The product P, with 0 where it is NaN although its factor D is 0.
is_nan = isnan(p);
if nnz(is_nan) > 0
  p(is_nan & d == 0) = 0;
end
end
