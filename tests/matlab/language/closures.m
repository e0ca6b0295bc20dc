function y = closures(x)
% Handles that are returned, nested, kept in containers, and chosen at run time.
scale = scaler(x(1));
twice = @(f) @(v) f(f(v));
both = twice(scale);
model.rate = @(t) x(2) * t;
table = {@sin, both, @local};
y = both(x(2)) + model.rate(x(3));
for k = 1:12
  f = table{mod(k, 3) + 1};
  y = 0.3 * f(y);
end
if x(1) > 0, g = @(v) v * x(4); else, g = @cos; end
x_again = x(3);
h = @(x) x * x_again;
[low, high] = feval(@bounds, x);
y = g(y) + h(low) * high + feval('local', x(1));
end

function f = scaler(a)
f = @(v) a * local(v);
end

function r = local(v)
r = v / (1 + v^2);
end

function [a, b] = bounds(v)
a = min(v); b = max(v);
end
