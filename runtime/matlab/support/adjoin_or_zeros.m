function g = adjoin_or_zeros(g, v)
%ADJOIN_OR_ZEROS The derivative G, or the zero derivative of V if G is [].
if isempty(g) && isnumeric(g)
  g = adjoin_zeros(v);
end
end
