function y = adjoin_paired(a, i, j)
%ADJOIN_PAIRED The entries A(I(k), J(k)), as a full column. Either subscript may be one scalar for all.
i = double(i(:));
j = double(j(:));
if isobject(a) && numel(i) == numel(j)
  y = entries_at(a, i, j);
else
  y = reshape(full(a(i + size(a, 1) * (j - 1))), [], 1);
end
end
