function sums = adjoin_moments(w, x, count)
%ADJOIN_MOMENTS The sums of w .* x .^ k for k = count - 1 down to 0: the transpose of polyval at x.
sums = zeros(1, count);
w = w(:);
x = x(:);
for k = count:-1:1
  sums(k) = sum(w);
  if k > 1
    w = w .* x;
  end
end
end
