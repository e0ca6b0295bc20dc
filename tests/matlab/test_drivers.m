function test_drivers()
%TEST_DRIVERS First derivatives: layout, seeds and options.
enter_new_folder( ...
  'series.m', {'function r = series(A, c)', 'r = c(1) + c(2) * A + c(3) * A^2 + c(4) * A^3;', 'end'}, ...
  'pair.m', {'function [y, w] = pair(a, b, c)', 'y = a .* c * b;', 'w = sum(a) + b;', 'end'}, ...
  'band.m', {'function y = band(x)', 'y = x(2:end) .* x(1:end - 1);', 'end'}, ...
  'noisy.m', {'function y = noisy(x)', 'global calls', 'calls = calls + 1;', ...
              'y = x * (rand() + randn()) * calls;', 'end'}, ...
  'counted.m', {'function y = counted(x)', 'persistent n', 'if isempty(n), n = 0; end', 'n = n + 1;', ...
                'y = n * x;', 'end'}, ...
  'Point.m', {'classdef Point', 'properties', 'u = 2;', 'label = ''p'';', 'v = [3 4];', 'end', 'end'});
layout();
containers();
selections();
bad_input();
differences();
patterns();
repeated_runs();
end

function layout()
A = [1 3; 4 2];
c = [2 3 4 5];
J = [146 72 96 60 1 1 13 49; 96 170 80 116 1 4 12 76; 72 45 170 87 1 3 9 57; 60 87 116 199 1 2 16 68];
for driver = {@admDiffFor, @admDiffVFor, @admDiffRev, @admDiffFD, @admDiffComplex, @admDiff}
  [found, r] = driver{1}('series', 1, A, c);
  assert(found, J, 1e-4);
  assert(r, [302 332; 442 412]);
end
S = reshape(1:16, 8, 2);
assert(admDiffFor(@series, sparse(S), A, c), J * S);
assert(admDiffRev(@series, S(1:4, :).', A, c), S(1:4, :).' * J);
assert(admDiff(@series, S, A, c), J * S);
assert(admDiff(@series, [1 2 3 4], A, c), [1 2 3 4] * J);
assert(admDiff(@series, eye(4), A, c, admOptions('i', 2, 'm', 'r')), J(:, 5:8));
assert(size(admDiffFor(@series, zeros(8, 0), A, c)), [4, 0]);
assert(size(admDiffRev(@series, zeros(0, 4), A, c)), [0, 8]);
expect_jacobian([2i, 0; 0, 4i], 1e-14, @(x) 1i * x .^ 2, [1 2]);
expect_jacobian(2 + 4i, 1e-14, @(z) z ^ 2, 1 + 2i);
assert(admDiffFor(@(x) real(x) + 2 * imag(x), 1i, 3), 2);
assert(admDiffRev(@(x) 2 * x, 1i, 3), 2i);
assert(admDiffRev(@sin, 1, 1), cos(1));
assert(~isfile('a_sin.m'));
end

function containers()
s = struct('a', [1 2], 'name', 'text', 'c', {{3, @sin}}, 'flag', true);
f = @(s, h, t) {s.a * s.c{1}, 'label', h(t(2).p * t(1).q)};
t = struct('p', {1, 2}, 'q', {3, 4});
J = [3 0 1 0 0 0 0 0; 0 3 2 0 0 0 0 0; 0 0 0 0 0 3 2 0];
expect_jacobian(J, 1e-14, f, s, @(v) v, t);
assert(admDiffFD(f, 1, s, @(v) v, t), J, 1e-6);
expect_jacobian([3 2 0; 4 0 2], 1e-14, @(p) p.u * p.v, Point());
assert(admDiffFD(@(p) p.u * p.v, 1, Point()), [3 2 0; 4 0 2], 1e-6);
assert(admDiffRev(@(c) c{70} * c{1}, 1, num2cell(1:70)), [70, zeros(1, 68), 1]);
assert(admDiffRev(@(A) sum(A * [1; 2]), 1, speye(2)), [1 1 2 2]);
assert(admDiffRev(@(x, t) x * numel(t), 1, 2, 'a"\,]}'), 6);
end

function selections()
[J, y, w] = admDiffRev(@pair, 1, [1 2], 3, [4 5], admOptions('i', [1 3], 'd', 1));
assert({J, y, w}, {[12 0 3 0; 0 15 0 6], [12 30], 6});
options = admOptions('derivClassName', 'opt_derivclass', 'x_mine', 1);
options.independents = 2;
assert(admDiffFor(@pair, 1, [1 2], 3, [4 5], options), [4; 10; 1]);
options.nargout = 1;
assert(admDiffFor(@pair, 1, [1 2], 3, [4 5], options), [4; 10]);
options.functionResults = {[0 0], 0};
assert(admDiff(@pair, 1, [1 2], 3, [4 5], options), [4; 10; 1]);
assert(admDiffFor(@pair, 1, [1 2], 3, [4 5], struct('admopts', 1, 'i', 2, 'r', [0 0])), [4; 10]);
assert(admDiffRev(@(h, x) h(x), 1, @exp, 0, admOptions('functionHandles', 1)), 1);
assert(admDiffFor(@(x) pair(x, 3, 4), 1, 1, admOptions('d', 2)), 1);
before = warning('error', 'adjoin:option');
expect_error('adjoin:option', @() admOptions('independent', 1));
options.typo = 1;
expect_error('adjoin:option', @() admDiffFor(@pair, 1, [1 2], 3, [4 5], options));
warning(before);
end

function bad_input()
for driver = {@admDiffFor, @admDiffVFor, @admDiffRev, @admDiffFD, @admDiffComplex, @admDiff, ...
              @admTaylorFor, @admHessian}
  for seed = {2, ones(5), 'text'}
    expect_error('adjoin:seed', @() driver{1}(@band, seed{1}, [1 2 3]));
  end
  expect_error('adjoin:usage', @() driver{1}(@band));
end
expect_error('adjoin:function', @() admDiffFor(3, 1, 1));
expect_error('adjoin:refused', @() admDiffFor('no_such_function', 1, 1));
expect_error('adjoin:options', @() admOptions('i'));
for bad = {{'i', 2}, {'i', 0}, {'i', 'x'}, {'d', 2}, {'nargout', 0}, {'o', 0}, {'fdMode', 'up'}, ...
           {'fdStep', 0}, {'fdAccuracyOrder', 0}, {'o', 5}, {'flags', '-I nowhere'}}
  expect_error('adjoin:options', @() admDiffFD(@band, 1, [1 2], admOptions(bad{1}{:})));
end
expect_error('adjoin:options', @() admDiffFor(@pair, 1, 1, 2, 3, admOptions('i', [2 1])));
expect_error('adjoin:options', @() admDiff(@band, 1, [1 2], admOptions('m', 'x')));
expect_error('adjoin:complex', @() admDiffComplex(@band, 1, [1i 2]));
expect_error('adjoin:results', @too_many_results);
end

function too_many_results()
[~, ~, ~] = admDiffFor(@band, 1, [1 2]);
end

function differences()
square = @(x) x ^ 2;
assert(admDiffFD(square, 1, 1, admOptions('fdMode', 'forward', 'fdStep', 0.5)), 2.5);
assert(admDiffFD(square, 1, 1, admOptions('fdMode', 'backward', 'fdStep', 0.5)), 1.5);
assert(admDiffFD(square, 1, 1, admOptions('fdMode', 'forward', 'fdStep', 0.5, 'fdAccuracyOrder', 2)), 2);
assert(admDiffFD(@(x) x ^ 4, 1, 1, admOptions('fdStep', 0.5, 'fdAccuracyOrder', 4)), 4, 1e-13);
assert(admDiffFD(square, 1, single(1)), 2, 1e-3);
assert(admDiffComplex(square, 1, single(1)), 2, 1e-6);
assert(admDiffComplex(@(x) x ^ 3, 1, 1, admOptions('complexStep', 0.5)), 2.75, 1e-14);
end

function patterns()
x = (1:6).';
J = admDiffFor(@band, 1, x);
for driver = {@admDiffFor, @admDiffVFor, @admDiffRev, @admDiffFD, @admDiffComplex, @admDiff}
  found = driver{1}(@band, 1, x, admOptions('JP', J ~= 0));
  assert(issparse(found));
  assert(full(found), J, 1e-6);
  expect_error('adjoin:pattern', @() driver{1}(@band, 1, x, admOptions('JP', eye(6))));
end
assert(admDiffRev(@band, @cpr, x, admOptions('jac_nzpattern', J)), sparse(J));
assert(admDiffFor(@band, 1, x, admOptions('JP', J, 'coloringFunction', @(P) deal(6, 1:6))), sparse(J));
assert(admDiffFor(@band, 1, x, admOptions('JP', J, 'coloring', [1 2 3 1 2 3])), sparse(J));
assert(admDiffFor(@band, x, x, admOptions('JP', J)), sparse(J * x));
expect_error('adjoin:pattern', @() admDiffFor(@band, 1, x, admOptions('JP', J, 'coloring', ones(1, 6))));
[S, colours] = admColorSeed(J, admOptions());
assert(colours, [1 2 1 2 1 2]);
assert(admUncompressJac(J * S, J, colours), sparse(J));
end

function repeated_runs()
global calls
for generator = {'state', 'seed'}
  for driver = {@admDiffFor, @admDiffRev, @admDiffFD}
    calls = 1;
    rand(generator{1}, 3);
    randn(generator{1}, 4);
    expected = {noisy(1), rand(), 2};
    calls = 1;
    rand(generator{1}, 3);
    randn(generator{1}, 4);
    assert(driver{1}(@noisy, 1, [1 1 1]), expected{1} * eye(3), 1e-6);
    assert({rand(), calls}, expected(2:3));
  end
end
assert(admDiffFor(@counted, 1, [1 1]), eye(2));
assert(admDiffRev(@counted, 1, [1 1]), 2 * eye(2));
assert(counted(1), 3);
expect_error('adjoin:persistent', @() admDiffFor(@counted, 1, [1 1]));
end
