function y = adjoin_expand(d, sz)
%ADJOIN_EXPAND The implicit expansion of D to size SZ.
count = numel(d);
if count == prod(sz) && count > 0
  y = d;
elseif count == 1
  y = zeros(sz);
  y(:) = d;
else
  y = full(d) + zeros(sz);
end
end
