function test_random(seeds)
% Random programs against differences, and again through the files for any arguments. Run more of them by
% test_random(1:1000); each that fails is left in the current folder.
if nargin == 0
  seeds = 1:6;
end
shapes = {[1, 1], [1, 3], [3, 1], [2, 2], [2, 3], [1, 2], [2, 1, 2], [3, 3]};
failures = {};
for seed = seeds
  name = sprintf('random%d', seed);
  x = filled(shapes{1 + mod(seed, 8)}, seed);
  z = filled(shapes{1 + mod(floor(seed / 8) + 3 * seed, 7)}, seed + 0.5);
  write_lines([name, '.m'], random_program(name, seed, x, z), ...
              sprintf('%% x = reshape(%s, %s); z = reshape(%s, %s);', ...
                      mat2str(x(:)), mat2str(size(x)), mat2str(z(:)), mat2str(size(z))));
  rehash();
  try
    check_derivatives(str2func(name), {x, z}, 'independents', 1:1 + (mod(seed, 3) > 0), 'tolerance', 1e-5, ...
                      'hessian', mod(seed, 5) == 0);
    check_files(name, x, z);
    delete(['*', name, '.m']);
  catch problem
    failures{end + 1} = sprintf('%s: %s', name, problem.message);
  end
end
assert(isempty(failures), '%s\n', failures{:});
end

function x = filled(shape, seed)
x = reshape(1 + 0.6 * sin(seed + 2.3 * (1:prod(shape))), shape);
end

function check_files(name, x, z)
[J, y] = admDiffFor(name, 1, x, z);
admTransform(name, admOptions('mode', 'f'));
admDiffRev(name, ones(1, numel(y)), x, z);
rehash();
[dx, dz, weights] = deal(cos(3 * x), cos(5 * z), sin(1:numel(y)).');
[dy, value] = feval(['g_', name], dx, x, dz, z);
assert([dy, value], [J * [dx(:); dz(:)], y], 1e-9 * norm(J, 1));
[both, value] = feval(['d_', name], [dx(:), x(:)].', x, [dz(:), z(:)].', z);
assert([both(:, :).', value], [J * [dx(:), x(:); dz(:), z(:)], y], 1e-9 * norm(J, 1));
[ax, az] = feval(['a_', name], x, z, weights);
assert({size(ax), size(az)}, {size(x), size(z)});
assert([ax(:); az(:)], J.' * weights, 1e-9 * norm(J, 1));
end
