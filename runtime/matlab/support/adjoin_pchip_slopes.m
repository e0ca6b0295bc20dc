function slopes = adjoin_pchip_slopes(x, Y)
%ADJOIN_PCHIP_SLOPES The slopes at the knots x that keep cubics through the columns of Y monotone.
n = numel(x);
count = size(Y, 2);
is_complex = ~isreal(Y);
if is_complex
  Y = [real(Y), imag(Y)];
end
h = x(2:n) - x(1:n - 1);
chords = (Y(2:n, :) - Y(1:n - 1, :)) ./ h;
if n == 2
  slopes = [chords; chords];
else
  % Inside, a weighted harmonic mean of the chords if they have one sign, and otherwise 0.
  left = chords(1:n - 2, :);
  right = chords(2:n - 1, :);
  weight = (1 + h(2:n - 1) ./ (h(1:n - 2) + h(2:n - 1))) / 3;
  agree = (left > 0 & right > 0) | (left < 0 & right < 0);
  inner = agree .* left .* right ./ (agree .* (weight .* right + (1 - weight) .* left) + ~agree);
  % At the ends, a parabola's slope, held between 0 and three times the chord's.
  edge = chords([1; n - 1], :);
  next = chords([2; n - 2], :);
  outer = edge + (edge - next) .* (h([1; n - 1]) ./ (h([1; n - 1]) + h([2; n - 2])));
  agree = (outer > 0 & edge > 0) | (outer < 0 & edge < 0);
  is_steep = (edge > 0 & outer > 3 * edge) | (edge < 0 & outer < 3 * edge);
  outer = (agree & ~is_steep) .* outer + 3 * is_steep .* edge;
  slopes = [outer(1, :); inner; outer(2, :)];
end
if is_complex
  slopes = slopes(:, 1:count) + 1i * slopes(:, count + 1:end);
end
end
