function [count, colours] = cpr(P)
%CPR Colour the columns of a pattern, so that no two of one colour have a nonzero in the same row.
%   [COUNT, COLOURS] = CPR(P) gives each column in turn the lowest colour that is free, which is the method of
%   Curtis, Powell and Reid. COLOURS is a row of numbers from 1 to COUNT.
%
%   See also ADMCOLORSEED.
P = sparse(P ~= 0);
by_row = P.';
colours = zeros(1, size(P, 2));
count = 0;
for column = 1:size(P, 2)
  [neighbours, ~] = find(by_row(:, find(P(:, column))));
  is_taken = false(1, count + 2);
  is_taken(colours(neighbours) + 1) = true;
  colours(column) = find(~is_taken(2:end), 1);
  count = max(count, colours(column));
end
end
