function y = packages(x)
% A package, and a private function.
f = @geometry.area;
y = geometry.area(x(1:2)) * f(x(3:4)) + hidden(x(1)) * hidden(2);
end
