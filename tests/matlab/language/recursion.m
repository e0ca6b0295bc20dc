function y = recursion(x)
% Recursion on numbers, on arrays and on a tree.
tree = struct('value', x(1), 'children', {{x(2), struct('value', x(3), 'children', {{x(4)}})}});
[even, depth] = ping(x(1), 4);
y = halves(x) + weigh(tree) + even * depth;
end

function p = halves(v)
if isscalar(v), p = v; else, m = floor(numel(v) / 2); p = halves(v(1:m)) * sin(halves(v(m + 1:end))); end
end

function w = weigh(node)
if ~isstruct(node), w = node^2; return, end
w = node.value;
for k = 1:numel(node.children), w = w * weigh(node.children{k}); end
end

function [r, n] = ping(v, k)
if k == 0, r = v; n = 0; else, [r, n] = pong(cos(v), k - 1); n = n + 1; end
end

function [r, n] = pong(v, k)
[r, n] = ping(v * v, k);
end
