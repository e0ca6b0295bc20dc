function cases = signals()
%SIGNALS Cases for transforms, convolutions and filters.
x = [1 -2 0.5 3 1.5];
z = x + 1i * [0.5 1 -1 2 0];
M = [1 4 -2 0.3; 0.5 3 6 1; -5 2 1.5 2];
K = [1 2; -0.5 1i];
N = reshape(cos(1:12), 2, 3, 2);
cases = {
  {'fft ifft', @(z) [fft(z), ifft(z), fft(z, 3), ifft(z, 7), fft(z(1), 3)(:).', fft(z, 1)], {z}}
  {'fft', @(M) abs(fft(M, [], 2)) + abs(fft(M)), {M}, 'hessian', true}
  {'fft2 ifft2', @(M) [fft2(M)(:); ifft2(M, 2, 5)(:)], {M}}
  {'fftn ifftn', @(N) [fftn(N, [3 2 2])(:); ifftn(N)(:)], {N}}
  {'conv', @(a, b) [conv(a, b), conv(a, b, 'same'), conv(b, a, 'same'), conv(a, b, 'valid')], {z, [2 -1]}}
  {'conv fftconv', @(a, b) [conv(a, b); fftconv(a, b(:))], {x', [2 -1 1]}, 'hessian', true}
  {'conv2', @(M, K) [conv2(M, K)(:); conv2(M, K, 'same')(:); conv2(M, K, 'valid')(:)], {M, K}}
  {'conv2 filter2', @(u, v, M) conv2(u, v, M, 'same') + filter2(u' * v, M), {[1 2], [3 -1 2], M}}
  {'convn', @(N, K) convn(N, K, 'same'), {N, K}}
  {'filter', @(b, a, x) filter(b, a, x), {[1 2 -1], [2 0.5], x}, 'hessian', true}
  {'filter', @(b, a, z, s) filter(b, a, z, s), {[1 2i], [2 0.5 0.1], z, [1 -1]}, 'nargout', 2}
  {'filter', @(b, a, M, s) filter(b, a, M, s, 2), {[1 2], 2, M, [1 2 3]}, 'nargout', 2}
  {'filter', @(b, M) filter(b, 1, M), {x, M}, 'nargout', 2}
  {'movsum movmean movprod movmax movmin', ...
   @(x, M) {movsum(x, 3), movmean(M, [1 0], 2), movprod(x, 2, 'Endpoints', x(1)), movmax(M, 3), ...
            movmin(x, 3, 'Endpoints', 'periodic')}, {x, M}}
  {'movvar movstd movmedian movmad', ...
   @(x) [movvar(x, 3, 1), movstd(x, 3), movmedian(x, 3), movmad(x, 3)], {x .^ 3}, 'hessian', true}
  {'deconv', @(y, a) deconv(y, a), {x, [2 1 -1]}, 'nargout', 2}
};
end
