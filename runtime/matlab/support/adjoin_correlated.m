function y = adjoin_correlated(x, kernel, is_reversed)
%ADJOIN_CORRELATED The sums of the kernel's products with x at every shift within x, maybe in reverse order.
if iscolumn(x) && numel(kernel) > 500 * (numel(x) - numel(kernel) + 1)
  % Octave's convolution is slow for a long kernel and a short result.
  n = numel(kernel);
  y = zeros(numel(x) - n + 1, 1);
  for k = 1:numel(y)
    y(k) = kernel.' * x(k:k + n - 1);
  end
else
  y = convn(x, reshape(kernel(end:-1:1), size(kernel)), 'valid');
end
if is_reversed
  y = reshape(y(end:-1:1), size(y));
end
end
