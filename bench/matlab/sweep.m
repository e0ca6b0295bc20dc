function y = sweep(diagonal)
% A tridiagonal solve in place, and a list that grows.
n = numel(diagonal);
right = ones(n, 1);
for i = 2:n
  factor = -1 / diagonal(i - 1);
  diagonal(i) = diagonal(i) + factor;
  right(i) = right(i) - factor * right(i - 1);
end
solution = right(n) / diagonal(n);
for i = n - 1:-1:1
  solution(end + 1) = (right(i) + solution(end)) / diagonal(i);
end
y = sum(solution .^ 2);
end
