function test_support()
%TEST_SUPPORT The functions that generated code calls, by themselves.
check_zeros();
check_subscripts();
check_shapes();
check_slopes();
check_evaluation();
end

function check_zeros()
factor = [1, 2];
zero = adjoin_zeros({int8(3), 'ab', struct('a', {1, [2, 3]}), @(x) factor * x, speye(2)});
assert(zero, {0, [0, 0], struct('a', {0, [0, 0]}), struct('factor', [0, 0]), sparse(2, 2)});
opaque = adjoin_zeros(containers.Map());
assert(identifier_of(@() opaque('key')), 'adjoin:opaque');
assert(adjoin_add({1, struct('a', 2, 'b', 3), opaque}, {4, struct('b', 5, 'a', 6), 7}), ...
       {5, struct('a', 8, 'b', 8), 7});
s.c = {1, [2, 3]};
assert(nthargout(1:2, @adjoin_zeros_at, s, '.', {'c'}, '{}', {2}, '()', {1, ':'}), {[0, 0], true});
assert(nthargout(1:2, @adjoin_zeros_at, s, '.', {'c'}, '{}', {3}), {[], false});
assert(nthargout(1:2, @adjoin_zeros_at, s, '.', {'d'}), {[], false});
end

function check_subscripts()
long = mod((1:400) .^ 2, 24) + 1;
all_subs = {{[2, 2, 5]}, {long}, {long(1:40)}, {[3, 1; 1, 3]}, {[1, 1], ':'}, {':', [2, 1, 2]}, ...
            {[2, 2], [1, 3, 1], [4, 4]}, {[true, false], 2, ':'}, {':'}, {[]}};
numbers = reshape(1:24, 2, 3, 4);
for k = 1:numel(all_subs)
  given = all_subs{k};
  at = numbers(given{:});
  w = reshape(1:numel(at), size(at));
  expected = numbers + reshape(accumarray(at(:), w(:), [24, 1]), size(numbers));
  a = numbers;
  [subs, sums] = adjoin_gather(a, w, given{:});
  a(subs{:}) = sums;
  assert(a, expected);
  cells = num2cell(numbers);
  [subs, sums] = adjoin_gather(cells, num2cell(w), given{:});
  cells(subs{:}) = sums;
  assert(cell2mat(cells), expected);

  winners = zeros(size(numbers));
  winners(given{:}) = w;
  assert(adjoin_stored(numbers, size(w), given{:}), at .* (winners(at) == w));
  assert(adjoin_stored(numbers, [1, 1], given{:}), sum(unique(at(:))));
end
end

function check_shapes()
assert(adjoin_crop(magic(3), [2, 1]), [8; 3]);
assert(adjoin_crop(1:3, [0, 0]), []);
assert(adjoin_crop(1:3, [2, 2]), [1, 2; 0, 0]);
assert(adjoin_conform(struct('a', {{1:3, 4}}, 'b', 5, 'c', 6), struct('a', {{[9, 9]}}, 'c', {{9}})), ...
       struct('a', {{1:2}}, 'c', {{0}}));
assert(adjoin_reduce(ones(2, 3, 4), [2, 1]), [12; 12]);
assert(adjoin_reduce(ones(0, 3), [1, 3]), [0, 0, 0]);
assert(adjoin_expand([1, 2], [2, 2]), [1, 2; 1, 2]);
assert(adjoin_piece([1, 2; 3, 4; 5, 6], 1, {[1, 2], [1, 0], [2, 2]}, 3), [3, 4; 5, 6]);
assert(adjoin_pieces({1, 2, 3}, 2, {{9, 9}, [], 9}), {{1, 2}, [], 3});
assert([adjoin_leading(1), adjoin_leading(1:2), adjoin_leading(ones(1, 1, 2))], [1, 2, 3]);
end

function check_slopes()
assert(adjoin_mask([NaN, NaN, 1], [0, 1, 0]), [0, NaN, 1]);
assert(adjoin_undefined([1, 2], [true; false], false), [0, 0; 1, 2]);
x = [-2.3, 0.4, 150.5];
assert(adjoin_digamma(x), psi(x), 1e-13);
assert(adjoin_digamma(x, 1), (psi(x + 1e-6) - psi(x - 1e-6)) / 2e-6, 1e-6);
assert(adjoin_transposed(@(d) [2, 3] * d{1} + 1i * d{2}.a, {[1; 1], struct('a', 1i)}, 2), ...
       {[4; 6], struct('a', 2i)});
end

function check_evaluation()
[after, value] = adjoin_evaluate('a + b', 'f.m:3', struct('a', 1), {'b'}, {2}, {'x'});
assert({after, value}, {struct('a', 1, 'b', 2), 3});
assert(adjoin_lookup(adjoin_evaluate('c = 4;', 'f.m:3', struct(), {}, {}, {}), 'c'), 4);
assert(identifier_of(@() adjoin_evaluate('2*x', 'f.m:3', struct(), {}, {}, {'x'})), 'adjoin:refused');
assert(adjoin_command('load', {'it''s'}), 'load(''it''''s'');');
assert(adjoin_matches('b', {'a', 'b'}) && ~adjoin_matches(97, 'a') && adjoin_matches(2, {1, 2}));
end

function identifier = identifier_of(action)
identifier = '';
try
  action();
catch problem
  identifier = problem.identifier;
end
end
