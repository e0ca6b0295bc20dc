function y = adjoin_window(x, offsets, sz)
%ADJOIN_WINDOW The array of size sz that starts after these offsets in x, with zeros beyond x.
%   Offsets may be negative, and missing ones are 0.
have = size(x);
n = max([numel(have), numel(sz), numel(offsets)]);
have(end + 1:n) = 1;
sz(end + 1:n) = 1;
offsets(end + 1:n) = 0;
if all(have == sz & offsets == 0)
  y = x;
  return
end
from = cell(1, n);
to = from;
for k = 1:n
  first = max(1, 1 - offsets(k));
  last = min(sz(k), have(k) - offsets(k));
  to{k} = first:last;
  from{k} = first + offsets(k):last + offsets(k);
end
if all(offsets >= 0 & sz + offsets <= have)
  y = x(from{:});
else
  y = zeros(sz);
  y(to{:}) = x(from{:});
end
end
