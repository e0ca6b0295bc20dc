function [balancing, squarings] = adjoin_exponent_scales(A)
%ADJOIN_EXPONENT_SCALES Powers of 2 that bring A .* balancing / 2^squarings in reach of a Pade approximant.
A = full(A);
balancing = ones(size(A));
squarings = 0;
magnitude = norm(A, 1);
% Up to this norm the derivative of the [13/13] approximant is exact to rounding.
reach = 4.74;
if magnitude > reach && all(isfinite(A(:)))
  [D, balanced] = balance(A, 'noperm');
  if norm(balanced, 1) < magnitude
    balancing = diag(D).' ./ diag(D);
    magnitude = norm(balanced, 1);
  end
  squarings = max(ceil(log2(magnitude / reach)), 0);
end
end
