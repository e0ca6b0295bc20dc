function y = singular(x)
% Values that are not finite, off the path to the result, leave no NaN in its derivative.
p = [x(1); 0; x(2)] * x(3);
terms = p .* log(p);
terms(p == 0) = 0;
ratios = sin(p) ./ p;
ratios(p == 0) = 1;
y = sum(terms) + sum(ratios) + sum((p - p(1)) .^ 2) + sum((-x) .^ 3);
end
