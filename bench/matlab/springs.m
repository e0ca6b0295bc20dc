function energy = springs(positions, ends)
% A loop over elements, with a call, a branch and subscripts from a table.
energy = 0;
for e = 1:size(ends, 1)
  nodes = positions(:, ends(e, :));
  energy = energy + stored(norm(nodes(:, 2) - nodes(:, 1)));
end
end

function e = stored(span)
if span > 1
  e = (span - 1)^2;
else
  e = 0.1 * (span - 1)^4;
end
end
