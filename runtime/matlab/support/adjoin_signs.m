function s = adjoin_signs(x)
%ADJOIN_SIGNS sign(X) for a full X. The built-in branches on each element, which takes longer than to divide.
s = x ./ abs(x);
is_unsure = isnan(s);
if any(is_unsure(:))
  s(is_unsure) = sign(x(is_unsure));
end
end
