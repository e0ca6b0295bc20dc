function phi = adjoin_amplitude(u, m)
%ADJOIN_AMPLITUDE Jacobi's amplitude, for real u and 0 <= m < 1, by the arithmetic-geometric mean.
steps = 10;
a = ones(size(m));
b = sqrt(1 - m);
ratios = zeros(numel(m), steps);
for k = 1:steps
  ratios(:, k) = (a(:) - b(:)) ./ (a(:) + b(:));
  product = a .* b;
  a = (a + b) / 2;
  b = sqrt(product);
end
phi = 2 ^ steps * a .* u;
for k = steps:-1:1
  phi = (phi + asin(reshape(ratios(:, k), size(m)) .* sin(phi))) / 2;
end
end
