function y = variadic(x)
% Lists of any length, as arguments, results and subscripts.
[a, b, c] = powers(x(1));
parts = cell(1, 2);
[parts{:}] = powers(x(2));
pieces = {};
for k = 1:3, pieces{k} = x(k) * k; end
A = reshape(x, 2, 2);
where = {2, ':'};
count = 1 + (x(1) > 0);
[late{1:count}] = powers(x(3));
y = [a + b * c + total(parts{:}) + total(pieces{:}, 'scale', x(4)), A(where{:}), late{:}, forward(x(1), x(2))];
end

function varargout = powers(v)
for k = 1:nargout, varargout{k} = v^k; end
end

function s = total(varargin)
narginchk(1, Inf);
s = 0; k = 1;
while k <= nargin
  if ischar(varargin{k}), s = s * varargin{k + 1}; k = k + 2; else, s = s + varargin{k}^2; k = k + 1; end
end
end

function varargout = forward(varargin)
[varargout{1:nargout}] = total(varargin{:});
end
