function test_drivers_files()
%TEST_DRIVERS_FILES Generated files, and when variants are made again.
regeneration();
repeated_gradients();
existing_files();
signatures();
odd_paths();
command_line();
scopes();
many_variants();
end

function regeneration()
enter_new_folder('outer.m', {'function y = outer(x)', 'y = 2 * inner(x) * factor_of();', 'end'}, ...
                 'inner.m', {'function y = inner(x)', 'y = 3 * x;', 'end'}, ...
                 'factor_of.m', {'function k = factor_of()', 'k = 1;', 'end'});
assert(admDiffRev(@outer, 1, 1), 6);
assert(isfile('a_outer.m'));
before = variants();
write_lines('notes.txt', 'not code');
admTransform(@inner);
assert(admDiffRev(@outer, 1, 2), 6);
assert(variants(), before);

% Each edit keeps the size, and comes within the second.
write_lines('inner.m', 'function y = inner(x)', 'y = 4 * x;', 'end');
assert(admDiffRev(@outer, 1, 1, admOptions('nochecks', true, 'forceTransform', 1)), 6);
assert(admDiffRev(@outer, 1, 1), 8);
write_lines('outer.m', 'function y = outer(x)', 'y = 5 * inner(x) * factor_of();', 'end');
assert(admDiffRev(@outer, 1, 1), 20);
write_lines('factor_of.m', 'function k = factor_of()', 'k = 2;', 'end');
assert(admDiffRev(@outer, 1, 1), 40);
assert(a_outer(1, 1), 40);
mkdir('private');
write_lines('private/inner.m', 'function y = inner(x)', 'y = x;', 'end');
assert(admDiffRev(@outer, 1, 1), 10);
unlink('a_outer.m');
admDiffRev(@outer, 1, 1);
assert(isfile('a_outer.m'));
before = variants();
admDiffRev(@outer, 1, 1, admOptions('forceTransform', 1));
assert(variants(), before + 1);

write_lines('broken.m', 'function y = broken(x)', 'y = (x;', 'end');
expect_refusal('broken.m:2', @admDiffFor, 'broken', 1);
[ok, message] = admTransform('broken');
assert(~ok && ~isempty(strfind(message, 'broken.m:2')));
write_lines('broken.m', 'function y = broken(x)', 'y = elsewhere(x);', 'end');
expect_refusal('elsewhere', @admDiffFor, 'broken', 1);
mkdir('a library');
write_lines('a library/elsewhere.m', 'function y = elsewhere(x)', 'y = 7 * x;', 'end');
options = admOptions('flags', '--server=unused -I "a library" -p out');
assert(admDiffFor('broken', 1, 1, options), 7);
assert(isfile('out/g_broken.m'));
end

function repeated_gradients()
enter_new_folder('cost.m', {'function y = cost(x)', 'y = 2 * sum(x(x > 0));', 'end'}, ...
                 'kept.m', {'function y = kept(x)', 'y = x(x > 0);', 'end'});
for k = 1:3
  assert(admDiffRev(@(x) k * cost(x), 1, [1 -1]), [2 * k, 0]);
end
assert(admDiffRev(@kept, 1, [1 -1]), [1 0]);
assert(admDiffRev(@kept, 1, [1 1]), eye(2));
assert(admDiffRev(@cost, 1, [1 1]), [2 2]);
assert(admDiffRev(@cost, 3, [1 1]), [6 6]);
assert(admDiffRev(@cost, 1, [1 1 1]), [2 2 2]);
% Once a file has been at rest, its status stands for its content.
pause(2.1);
for k = 1:3
  [gradient, y] = admDiffRev(@cost, 1, [1 1 k]);
  assert({gradient, y}, {[2 2 2], 4 + 2 * k});
end
write_lines('cost.m', 'function y = cost(x)', 'y = 3 * sum(x(x > 0));', 'end');
assert(admDiffRev(@cost, 1, [1 1 1]), [3 3 3]);
end

function count = variants()
count = numel(glob([adjoin_folder(), '/adjoin_v*.m']));
end

function existing_files()
enter_new_folder('twice.m', {'function y = twice(x)', 'y = 2 * x;', 'end'}, ...
                 'g_twice.m', {'function [g_y, y] = g_twice(g_x, x)', 'g_y = 9 * g_x;', 'y = x;', 'end'});
never = admOptions('forceTransform', -1);
assert(admDiffFor(@twice, 1, 1, admOptions('nochecks', true)), 9);
assert(admDiffFor(@twice, 1, 1), 2);
assert(admDiffFor(@twice, 1, 1, never), 9);
expect_error('adjoin:refused', @() admTransform(@twice));
expect_error('adjoin:missing', @() admDiffRev(@twice, 1, 1, never));
assert(admTransform(@twice, admOptions('m', 'r')) && admTransform(@twice, '', '', '-f'));
assert(admDiffRev(@twice, 1, [1 2], never), 2 * eye(2));
assert(admDiffVFor(@twice, 1, [1 2], never), 2 * eye(2));
admTransform(@twice, admOptions('p', admTransformParameters('funcprefix', 'h_', 'gradprefix', 'dot_')));
assert(h_twice(1, 1), 2);
assert(~isempty(strfind(fileread('h_twice.m'), 'dot_x')));
admClean(@twice);
assert(glob('*.m'), {'g_twice.m'; 'twice.m'});
admDiffRev(@twice, 1, 1);
assert(isfile('a_twice.m'));
admClean();
assert(glob('*.m'), {'g_twice.m'; 'twice.m'});
end

function signatures()
enter_new_folder('f.m', {'function [y, w] = f(a, b, c)', 'if nargin < 3, c = struct(''k'', 1); end', ...
                         'y = a * b * c.k;', 'w = b;', 'end'}, ...
                 'spread.m', ...
                 {'function varargout = spread(varargin)', 'varargout = varargin(end:-1:1);', 'end'});
for flag = {'-F', '-f', '-r'}
  admTransform(@f, 'a,c', 'y', flag{1}, admOptions());
  admTransform(@spread, '', '', flag{1});
end
c = struct('k', 4);
[g_y, y, w] = g_f([1 0], [1 2], 3, struct('k', 1), c);
assert({g_y, y, w}, {[15 6], [12 24], 3});
assert(g_f([1 0], [1 2], 3), [3 0]);
g_y = g_f(adjoin_directions({[1 0], [0 0]}), [1 2], 3, struct('k', adjoin_directions({0, 1})), c);
assert({g_y{1}, g_y{2}}, {[12 0], [3 6]});
assert(d_f(cat(3, [1; 0], [0; 0]), [1 2], 3, struct('k', [0; 1]), c), cat(3, [12; 3], [0; 6]));
expect_error('adjoin:derivative', @() d_f(cat(3, [1; 0], [0; 0]), [1 2], 3, struct('k', [0; 1; 2]), c));
[a_a, a_c, y, w] = a_f([1 2], 3, c, [1 1]);
assert({a_a, a_c.k, y, w}, {[12 12], 9, [12 24], 3});
[a_a, a_c] = a_f([1 2], 3, c, adjoin_directions({[1 0], [0 1]}));
assert({a_a{2}, a_c.k{2}}, {[0 12], 6});
assert(nthargout(1:4, @d_spread, 1, 2, 3, 4), {3, 4, 1, 2});
end

function odd_paths()
folder = [pwd(), '/it''s a "folder" $HOME [1] \ é'];
mkdir(folder);
write_lines([folder, '/odd.m'], 'function y = odd(x)', 'y = 3 * x;', 'end');
cd(folder);
assert(admDiffFor(@odd, 1, 1), 3);
assert(isfile('g_odd.m'));
admClean();
assert(~isfile('g_odd.m'));
system('chmod a-w .');
cleanup = onCleanup(@() system(['chmod u+w ', adjoin_shell_word(folder)]));
assert(admDiffRev(@odd, 1, 1), 3);
cd('..');
end

function command_line()
eval(sprintf('function y = typed_inner(x)\n y = 3 * x;\nend'));
eval(sprintf('function y = typed(x)\n y = 2 * typed_inner(x);\nend'));
assert(admDiffRev(@typed, 1, 1), 6);
eval(sprintf('function y = typed_inner(x)\n y = 4 * x;\nend'));
assert(admDiffRev(@typed, 1, 1), 8);
assert(admDiffFor(@(x) typed(x) + x, 1, 1), 9);
end

function scopes()
% The same anonymous function, in files whose subfunctions differ.
lines = @(name, k) {['function J = ', name], 'J = admDiffRev(@(x) own(x), 1, 1);', 'end', ...
                    'function y = own(x)', ['y = ', k, ' * x;'], 'end'};
enter_new_folder('first.m', lines('first', '2'), 'second.m', lines('second', '3'));
assert([first(), second(), first()], [2 3 2]);
end

function many_variants()
before = variants();
for n = 2:24
  assert(admDiffRev(@(x) n * sum(x), 1, ones(n, 1)), n * ones(1, n));
end
assert(variants(), before + 17);
end
