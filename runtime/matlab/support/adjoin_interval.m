function at = adjoin_interval(knots, queries)
%ADJOIN_INTERVAL For each query, the interval between ascending knots that holds it, or else the nearest.
if exist('OCTAVE_VERSION', 'builtin')
  at = lookup(knots, queries, 'lr');
else
  at = discretize(queries, [-Inf; knots(2:end - 1); Inf]);
  at(isnan(at)) = 1;
end
end
