function test_drivers_higher()
%TEST_DRIVERS_HIGHER Hessians and Taylor coefficients.
enter_new_folder( ...
  'quartic.m', {'function r = quartic(x, c)', 'r = 0;', 'power = 1;', 'for k = 1:numel(c)', ...
                '  r = r + c(k) * power;', '  power = power * x;', 'end', 'end'}, ...
  'two.m', {'function [y, note] = two(s)', 'y = [s.x(1)^2 * s.x(2); s.x(2)^3];', 'note = ''done'';', 'end'});
polynomial();
seeds();
end

function polynomial()
c = ones(1, 5);
expected = [62 0 1 4 12 32; [0 1 4 12 32].', zeros(5)];
for driver = {@admHessian, @admHessRev, @admHessFor, @admHessVFor, @admDiffFor2, @admHessFD}
  [H, J, r] = driver{1}(@quartic, 1, 2, c);
  assert(H, expected, 1e-5);
  assert(J, [49 1 2 4 8 16], 1e-5);
  assert(r, 31);
end
[T, r] = admTaylorFor(@quartic, 1, 2, c, admOptions('i', 1, 'o', 4));
assert({T, r}, {cat(3, 49, 31, 9, 1), 31}, 1e-12);
assert(admTaylorVFor(@quartic, [1 2], 2, c, admOptions('i', 1, 'o', [1 3])), cat(3, [49 98], [9 72]), 1e-12);
assert(admDiffFor(@quartic, 1, 2, c, admOptions('i', 1, 'o', 2)), 31, 1e-12);
assert(admDiffFD(@quartic, 1, 2, c, admOptions('i', 1, 'o', 1:4)), T, 1e-3);
assert(admDiffFD(@admDiffRev, 1, @quartic, 1, 2, c, admOptions('i', 3)), expected(:, 1), 1e-4);

admTransform(@quartic, admOptions('i', 1, 'm', 't'));
% Along 2 + t + t^2, and along 2 + 2t.
assert(t_quartic([1 1 0; 2 0 0], 2, c), [49, 49 + 31, 2 * 31 + 9; 98, 4 * 31, 8 * 9], 1e-12);
end

function seeds()
s = struct('x', [2 3], 'name', 'text');
pages = cat(3, [6 4; 4 0], [0 0; 0 18]);
[Y, V, W] = deal([1 2], [1 2; 3 4; 5 6], [7; 8]);
for strategy = {'t1rev', 't2for'}
  options = admOptions('hessianStrategy', strategy{1});
  assert(admHessian(@two, 1, s, options), pages);
  [H, J, y, note] = admHessian(@two, {Y, V, W}, s, options);
  assert({H, J, y, note}, ...
         {V * (pages(:, :, 1) + 2 * pages(:, :, 2)) * W, [12 4; 0 27] * W, [12; 27], 'done'});
  assert(admHessian(@two, {'sum', W}, s, options), sum(pages, 3) * W);
  options.seedRev = [0 1];
  assert(admHessian(@two, 1, s, options), pages(:, :, 2));
  expect_error('adjoin:seed', @() admHessian(@two, {[1 2 3], 1}, s, options));
  expect_error('adjoin:seed', @() admHessian(@two, {1, [1 2 3], 1}, s, options));
end
expect_error('adjoin:options', @() admHessian(@two, 1, s, admOptions('hessianStrategy', 'other')));
k = 3;
assert(admHessian(@(x) exp(1i * k * x), 1, 1), -9 * exp(3i), 1e-13);
assert(admHessian(@(x) local(x) * k, 1, [1; 2]), [18 0; 0 36], 1e-13);
end

function y = local(x)
y = sum(x .^ 3);
end
