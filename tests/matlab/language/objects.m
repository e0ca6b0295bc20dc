function y = objects(x)
% A value class with private properties, an operator and a static method.
p = Point(x(1), x(2)) + Point.diagonal(x(3)) + Point(1, 2);
for k = 1:2, p = p.weighted(x(4)); end
y = energy(p) + p.energy() * p.u;
end
