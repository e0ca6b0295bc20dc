function y = adjoin_correlated(x, kernel, is_reversed)
%ADJOIN_CORRELATED The sums of the kernel's products with x at every shift within x, maybe in reverse order.
counts = [size(x, 1) - size(kernel, 1), size(x, 2) - size(kernel, 2)] + 1;
if ismatrix(x) && numel(kernel) > 2000 && counts(1) < 50
  % Octave's convolution is slow for a result with short columns. With columns as long as x's, the kernel
  % meets one run of x's elements at each shift.
  height = size(x, 1);
  n = height * (size(kernel, 2) - 1) + size(kernel, 1);
  if ~iscolumn(kernel)
    kernel = [kernel; zeros(counts(1) - 1, size(kernel, 2))];
  end
  kernel = reshape(kernel(1:n), 1, n);
  x = x(:);
  y = zeros(counts);
  for j = 1:counts(2)
    for k = 1:counts(1)
      first = height * (j - 1) + k;
      y(k, j) = kernel * x(first:first + n - 1);
    end
  end
else
  y = convn(x, reshape(kernel(end:-1:1), size(kernel)), 'valid');
end
if is_reversed
  y = reshape(y(end:-1:1), size(y));
end
end
