function y = attempts(x)
% What ran before an error counts, and what came after it does not.
y = x(1);
try
  for k = 1:9
    y = y * x(k);
  end
  y = 0;
catch problem
  y = y + numel(problem.identifier) * x(2);
end
try
  R = chol([x(1), 9; 9, x(2)]);
  y = -y;
catch
  try, y = y * checked(x(3)); y = y * checked(-x(3)); catch, y = y + x(4)^2; end
end
end

function r = checked(v)
if v < 0, error('test:negative', 'negative'); end
r = sqrt(v);
end
