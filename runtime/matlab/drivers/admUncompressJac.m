function J = admUncompressJac(compressed, P, colours)
%ADMUNCOMPRESSJAC The sparse Jacobian with the pattern P, from its product with the seed of admColorSeed.
%   J = ADMUNCOMPRESSJAC(JS, P, COLOURS)
%
%   See also ADMCOLORSEED.
if size(compressed, 1) ~= size(P, 1) || numel(colours) ~= size(P, 2) || any(colours > size(compressed, 2))
  error('adjoin:pattern', ['the pattern does not have the size of the Jacobian\n', ...
        'help: give it a row for each dependent number and a column for each independent one']);
end
[rows, columns] = find(P);
colours = colours(:);
entries = compressed(rows(:) + (colours(columns(:)) - 1) * size(P, 1));
J = sparse(rows(:), columns(:), entries(:), size(P, 1), size(P, 2));
end
