function values = adjoin_hermite(x, Y, slopes, queries)
%ADJOIN_HERMITE The piecewise cubics with values Y and these slopes at the knots x: a row for each query.
at = adjoin_interval(x, queries);
[cubic, square] = adjoin_hermite_pieces(x, Y, slopes);
t = queries - adjoin_rows(x, at);
values = (adjoin_rows(cubic, at) .* t + adjoin_rows(square, at)) .* t + adjoin_rows(slopes, at);
values = values .* t + adjoin_rows(Y, at);
end
