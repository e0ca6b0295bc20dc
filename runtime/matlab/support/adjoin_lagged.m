function sums = adjoin_lagged(w, x, count)
%ADJOIN_LAGGED The sums of w(k + lag, :) .* x(k, :) for the lags 0 to count - 1, as a column.
sums = zeros(count, 1);
if ~isempty(x) && count > 0
  sums = adjoin_correlated([w; zeros(count - 1, size(w, 2))], x, false);
end
end
