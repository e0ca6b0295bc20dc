function y = adjoin_along(transform, x, dim)
%ADJOIN_ALONG fft or ifft along a dimension, which may be one of length 1 that x no longer has.
y = x;
if size(x, dim) > 1
  y = transform(x, [], dim);
end
end
