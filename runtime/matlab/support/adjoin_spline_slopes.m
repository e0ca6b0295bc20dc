function slopes = adjoin_spline_slopes(x, Y, ends)
%ADJOIN_SPLINE_SLOPES The slopes at the knots x of the cubic splines through the columns of Y.
%   The two rows of ends are the first and last slopes. Without them the splines are not-a-knot.
n = numel(x);
h = x(2:n) - x(1:n - 1);
chords = (Y(2:n, :) - Y(1:n - 1, :)) ./ h;
before = h(1:n - 2, 1);
after = h(2:n - 1, 1);
% Each row says that the curvature is continuous at an inner knot. Those for the ends follow.
inner = 3 * (after .* chords(1:n - 2, :) + before .* chords(2:n - 1, :));
if nargin > 2 && ~isempty(ends)
  own = [1; 1];
  neighbour = [0; 0];
  outer = ends;
elseif n == 2
  own = [1; 1];
  neighbour = [0; 0];
  outer = [chords; chords];
elseif n == 3
  own = [1; 1];
  neighbour = [1; 1];
  outer = 2 * chords;
else
  edge = h([1; n - 1]);
  own = h([2; n - 2]);
  neighbour = edge + own;
  outer = ((edge + 2 * neighbour) .* own .* chords([1; n - 1], :) + edge .^ 2 .* chords([2; n - 2], :)) ...
          ./ neighbour;
end
slopes = adjoin_tridiagonal([after; neighbour(2)], [own(1); 2 * (before + after); own(2)], ...
                            [neighbour(1); before], [outer(1, :); inner; outer(2, :)]);
end
