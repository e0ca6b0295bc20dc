function J = adjoin_uncompressed(J, pattern, colours)
%ADJOIN_UNCOMPRESSED The sparse result for a seed that ADJOIN_SEED gave with this pattern and these colours.
if isempty(pattern)
  return
elseif isempty(colours)
  J = sparse(J);
else
  J = admUncompressJac(J, pattern, colours);
end
end
