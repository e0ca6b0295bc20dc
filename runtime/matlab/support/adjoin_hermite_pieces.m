function [cubic, square] = adjoin_hermite_pieces(x, Y, slopes)
%ADJOIN_HERMITE_PIECES The two leading coefficients of the cubics with these values and slopes at x.
n = numel(x);
h = x(2:n) - x(1:n - 1);
chords = (Y(2:n, :) - Y(1:n - 1, :)) ./ h;
excess = (slopes(1:n - 1, :) + slopes(2:n, :) - 2 * chords) ./ h;
cubic = excess ./ h;
square = (chords - slopes(1:n - 1, :)) ./ h - excess;
end
