function y = corners(x)
% Values whose size or class is not what it seems at first.
y = [counters(x); masks(x); empties(x); elements(x); remembered(x); many(x)];
% The exponent 0 has the slope 0 even where the base is 0.
powers = (x(1) - 0.7) .^ [0, 1, 2];
y = [y; powers.'; x(1) * exp(int32(2))];
end

function y = counters(x)
k = 1;
for k = 2:numel(x(1)), end
trips = 0;
for column = zeros(0, 3), trips = trips + 1; end
y = [x(k); numel(k); trips];
end

function y = masks(x)
A = x * x.';
ones_in_double = [[], true, true];
letters = 'abcd';
letters(2) = 97.25 + x(1) / 10;
y = [A(diag(true(4, 1))); A(sparse(A > 1)); x(ones_in_double) .* [1; 2]; letters.' .* x];
end

function y = empties(x)
none = x(x > 9).';
y = [size(mean(none)), size(sum([] * x(1), 1)), size(cat(3, [], [] * x(1)), 3), size(cat(3, [], []), 3)].';
blank = x(1, []) .* [];
y = [y; blank(:)];
end

function y = elements(x)
s(3).a = x(1);
s(1).b = x;
s(2).a = 0.4;
s(2).a([]) = [];
s(1).b(2) = [];
y = [s.a, s(1).b.'].' .^ 2;
% Only the run can tell what this is.
held = {s, 1};
t = held{1 + (x(1) > 9)};
[t.a] = deal(x(2));
y = [y; [t.a].'];
pair = {struct('a', {x(1), x(2)}), {x(1), x}, 1};
t = pair{1 + 2 * (x(1) > 9)};
cells = pair{2 + (x(1) > 9)};
cells(3) = x(3);
cells([2, 4]) = x(4);
y = [y; max(t.a) * prod([cells{:}])];
chosen = struct('a', {});
for k = find(x > 1).', chosen(end + 1).a = x(k); end
y = [y; atan2(chosen.a)];
end

function y = many(x)
% More cells than the compiler keeps apart.
cells = num2cell(x(1) * (1:70) / 70);
y = last_two(cells{1:end - (x(2) > 1)});
end

function y = last_two(varargin)
y = varargin{end} * varargin{nargin - 1};
end

function y = remembered(x)
scaled(3, true);
y = scaled(x, false);
end

function y = scaled(x, is_factor)
persistent factor;
if is_factor
  factor = 3;
end
y = factor * x;
end
