function d = adjoin_wide_grown(d, sz)
%ADJOIN_WIDE_GROWN The array D, filled up with zeros to the larger size SZ.
if isempty(d)
  d = zeros(sz);
else
  last = num2cell(sz);
  d(last{:}) = 0;
end
end
