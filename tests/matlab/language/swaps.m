function y = swaps(x)
% Variables that stand for each other while one of them changes.
a = x(1:2); b = x(3:4); kept = a;
for k = 1:3
  t = a; a = b .* a; b = t;
  held = {a};
  a(1) = a(2) * b(1);
  if k == 2, [a, b] = deal(b, a + held{1}); end
end
n = 3;
for k = 1:n, n = 1; b = b + a * k; end
c = a; c(2) = 7;
[c(1), d] = pair(c);
y = [a + b + kept + c; d];
end

function [p, q] = pair(v)
p = v(2) * v(1); q = v;
end
