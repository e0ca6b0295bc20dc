function y = adjoin_filtered_back(b, a, x)
%ADJOIN_FILTERED_BACK The transpose of filter(b, a, x, [], 1): the same filter, from the last row up.
if isscalar(a) && isscalar(b)
  y = x * (b / a);
else
  y = filter(b, a, x(end:-1:1, :), [], 1);
  y = y(end:-1:1, :);
end
end
