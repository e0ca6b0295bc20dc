function y = jumps(x)
% Early returns, breaks out of nested loops, continue, and a variable that only some paths set.
y = first_large(x) + first_large(x / 10);
for i = 1:4
  for j = i:-1:1
    if x(j) < 0.6
      continue
    elseif j == 2 && i == 4
      break
    end
    y = y * 0.5 + x(i) * x(j);
  end
  if y > 100, return, end
end
if x(1) > 0, extra = x(2:3); end
if exist('extra', 'var'), y = y + prod(extra); end
k = 0;
while true
  k = k + 1;
  switch k
    case {1, 3}, y = y + sin(y);
    case 2, continue
    otherwise, break
  end
end
for v = [x(1:2), x(3:4)], y = y + v' * v; end
for t = x(1):0.25:x(1) + 0.9, y = y + t^2; end
for unused = 1:0, y = 0; end
end

function r = first_large(v)
for k = 1:numel(v)
  if v(k) > 1
    r = v(k)^2;
    return
  end
end
r = sum(v);
end
