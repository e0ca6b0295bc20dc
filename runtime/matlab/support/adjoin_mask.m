function p = adjoin_mask(p, d)
%ADJOIN_MASK The product P, with 0 where it is NaN although its factor D is 0.
p(isnan(p) & d == 0) = 0;
end
