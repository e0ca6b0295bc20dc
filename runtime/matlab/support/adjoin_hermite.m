function values = adjoin_hermite(x, Y, slopes, queries)
%ADJOIN_HERMITE The piecewise cubics with values Y and these slopes at the knots x: a row for each query.
at = adjoin_interval(x, queries);
next = at + 1;
width = x(next) - x(at);
values = adjoin_cubic((queries - x(at)) ./ width, width, Y(at, :), Y(next, :), slopes(at, :), slopes(next, :));
end
