% Fourier transforms, convolutions and filters. The matrix of a transform is symmetric, so it is its own
% transpose but for padding.

function y = fft(x, varargin)
y = adjoin_transform(@fft, x, varargin{:});
end

function y = ifft(x, varargin)
y = adjoin_transform(@ifft, x, varargin{:});
end

function y = adjoin_transform(transform, x, n, dim, varargin)
if nargin > 4 || (nargin > 2 && ischar(n)) || (nargin > 3 && ischar(dim))
  unsupported('with an option for symmetry', 'take the real part of the result instead');
elseif nargin == 2
  y = linear(x, @(d) transform(d), @(w) transform(w));
else
  if nargin == 3
    dim = adjoin_leading(x);
    if isscalar(x)
      dim = adjoin_leading(transform(0, fixed(n)));
    end
  end
  y = linear(x, @(d) transform(d, n, dim), @(w) adjoin_window(adjoin_along(transform, w, dim), 0, size(x)));
end
end

function y = fft2(x, varargin)
y = linear(x, @(d) fft2(d, varargin{:}), @(w) adjoin_window(fft2(w), 0, size(x)));
end

function y = ifft2(x, varargin)
if nargin > 1 && ischar(varargin{end})
  unsupported('with an option for symmetry', 'take the real part of the result instead');
end
y = linear(x, @(d) ifft2(d, varargin{:}), @(w) adjoin_window(ifft2(w), 0, size(x)));
end

function y = fftn(x, varargin)
y = linear(x, @(d) fftn(d, varargin{:}), @(w) adjoin_window(fftn(w), 0, size(x)));
end

function y = ifftn(x, varargin)
if nargin > 1 && ischar(varargin{end})
  unsupported('with an option for symmetry', 'take the real part of the result instead');
end
y = linear(x, @(d) ifftn(d, varargin{:}), @(w) adjoin_window(ifftn(w), 0, size(x)));
end

function y = adjoin_window(x, offsets, sz)
y = linear(x, @(d) adjoin_window(d, offsets, sz), @(w) adjoin_window(w, -offsets, size(x)));
end

function y = adjoin_flipped(x)
y = linear(x, @(d) like(adjoin_flipped(d), x), @(w) like(adjoin_flipped(w), x));
end

function y = conv(a, b, varargin)
y = conv(fixed(a), fixed(b), varargin{:});
y = joined(y, reshape(convn(a(:), b(:), varargin{:}), size(y)));
end

function y = conv2(A, B, varargin)
if nargin > 2 && ~ischar(varargin{1})
  y = convn(varargin{1}, A(:) * B(:).', varargin{2:end});
else
  y = convn(A, B, varargin{:});
end
end

function y = convn(A, B, shape)
if nargin < 3
  shape = 'full';
end
y = convn(fixed(A), fixed(B), shape);
if isempty(y) || isempty(A) || isempty(B)
  return
elseif strcmp(shape, 'valid')
  y = linear(y, A, @(d) convn(d, B, shape), @(w) convn(w, adjoin_flipped(B)), ...
             B, @(d) convn(A, d, shape), @(w) adjoin_correlated(A, w, true));
elseif strcmp(shape, 'same')
  y = joined(y, adjoin_window(convn(A, B), floor(size(B) / 2), size(A)));
else
  y = linear(y, A, @(d) convn(d, B), @(w) adjoin_correlated(w, B, false), ...
             B, @(d) convn(A, d), @(w) adjoin_correlated(w, A, false));
end
end

function y = adjoin_correlated(x, kernel, is_reversed)
if is_reversed
  y = convn(adjoin_flipped(x), kernel, 'valid');
else
  y = convn(x, adjoin_flipped(kernel), 'valid');
end
end

function y = filter2(h, X, shape)
if nargin < 3
  shape = 'same';
end
y = convn(X, h(end:-1:1, end:-1:1), shape);
end

function [y, final] = filter(b, a, x, initial, dim)
if nargin < 4
  initial = [];
end
if nargin < 5
  dim = adjoin_leading(x);
end
dim = fixed(dim);
[y, final] = filter(fixed(b), fixed(a), fixed(x), fixed(initial), dim);
y = like(y, x);
X = adjoin_signals(x, dim);
Y = adjoin_signals(y, dim);
[n, count] = size(X);
b = b(:);
a = a(:);
% The output solves conv(a, Y) = conv(b, X) + a(1) * initial in its first n rows. What is left over in the
% others is the final state.
residual = linear(Y, X, @(d) filter(b, 1, d, [], 1), @(w) adjoin_filtered_back(b, 1, w), ...
                  b, @(d) filter(d, 1, X, [], 1), @(w) adjoin_lagged(w, X, numel(b)), ...
                  a, @(d) filter(-d, 1, Y, [], 1), @(w) -adjoin_lagged(w, Y, numel(a)));
if ~isempty(initial)
  initial = a(1) * reshape(initial, max(numel(a), numel(b)) - 1, []) .* ones(1, count);
  residual = residual + adjoin_window(initial, 0, [n, count]);
end
Y = linear(Y, residual, @(d) filter(1, a, d, [], 1), @(w) adjoin_filtered_back(1, a, w));
if nargout > 1 && ~isempty(final)
  sz = [max(numel(a), numel(b)) - 1, count];
  left = adjoin_window(convn(X, b), n, sz) - adjoin_window(convn(Y, a), n, sz);
  if ~isempty(initial)
    left = left + adjoin_window(initial, n, sz);
  end
  final = joined(final, reshape(left / a(1), size(final)));
end
if dim == 1 || isvector(x)
  y = joined(y, reshape(Y, size(y)));
else
  order = [dim, 1:dim - 1, dim + 1:ndims(x)];
  sizes = [size(x), ones(1, dim)];
  y = joined(y, ipermute(reshape(Y, sizes(order)), order));
end
end

function [q, r] = deconv(y, a)
[q, r] = deconv(fixed(y), fixed(a));
count = numel(y) - numel(a) + 1;
if count < 1
  r = joined(r, reshape(y, size(r)));
else
  quotient = filter(1, a, reshape(y(1:count), count, 1));
  q = joined(q, reshape(quotient, size(q)));
  r = joined(r, reshape(y(:) - convn(a(:), quotient), size(r)));
end
end

function y = fftconv(a, b, varargin)
y = fftconv(fixed(a), fixed(b), varargin{:});
y = joined(y, reshape(convn(a(:), b(:)), size(y)));
end
