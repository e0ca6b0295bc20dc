function test_drivers_repeated()
%TEST_DRIVERS_REPEATED What the shortcut for a repeated call must notice.
enter_new_folder('pair.m', {'function [y, z] = pair(x, k)', 'y = k * sum(x .^ 2);', 'z = x * k;', 'end'}, ...
                 'probe.m', {'function y = probe(x, v)', 'y = x * measured(v);', 'end'}, ...
                 'measured.m', {'function k = measured(v)', 'if isstruct(v), v = v.a; end', ...
                                'if iscell(v), v = v{1}; end', ...
                                'k = size(v, 1) + 10 * isreal(v) + 100 * issparse(v) + 1e3 * ischar(v);', ...
                                'k = k + atan(1 / real(double(v(1))));', 'end'});
passive_arguments();
options();
seeds_and_containers();
sources();
run_time_variants();
end

function varargout = repeated(driver, varargin)
% The long way and the shortcut must agree.
global adjoin_latest
varargout = cell(1, max(nargout, 1));
[varargout{:}] = driver(varargin{:});
again = varargout;
for k = 1:4
  [again{:}] = driver(varargin{:});
  assert(again, varargout);
end
assert(~isempty(adjoin_latest));
end

function passive_arguments()
first = admOptions('i', 1);
for values = {{2, 3, 0, -0, 0.5, 2i, 'a', 'b', [2; 2], [2; 2; 2], sparse([2; 2; 2])}, ...
              {struct('a', 2, 'b', 1), struct('b', 2, 'a', 1), struct('b', 2, 'a', {{4}})}}
  % Few enough for each to have a variant of its own.
  admClean();
  for v = values{1}
    assert(full(repeated(@admDiffRev, @probe, 1, 1, v{1}, first)), full(measured(v{1})), 1e-12);
  end
end
for v = {2, 3, [2; 2], 2}
  k = v{1};
  for turn = 1:4
    assert(admDiffFor(@(x) probe(x, k), 1, 1), measured(k), 1e-12);
  end
end
end

function options()
x = [1; 2];
chosen = admOptions('i', 1, 'd', 1);
assert(repeated(@admDiffRev, @pair, 1, x, 3, chosen), [6 12]);
assert(admDiffFor(@pair, 1, x, 3, chosen), [6 12]);
[~, y, z] = repeated(@admDiffRev, @pair, 1, x, 3, chosen);
assert({y, z}, {15, [3; 6]});
changes = {'independents', 2, 5; 'i', 2, 5; 'independents', [], [6 12 5]; 'dependents', 2, 3 * eye(2)
           'JPattern', [1 1], sparse([6 12])};
for change = changes.'
  repeated(@admDiffRev, @pair, 1, x, 3, chosen);
  assert(admDiffRev(@pair, 1, x, 3, setfield(chosen, change{1:2})), change{3});
end
assert(repeated(@admDiffFor, @pair, [1; 0], x, 3, chosen), 6);
assert(admDiffFor(@pair, [1; 0], x, 3, admOptions(chosen, 'o', 2)), 3);
assert(repeated(@admDiffVFor, 'pair', [1; 0], x, 3, chosen), 6);
end

function seeds_and_containers()
f = @(x) x .^ 2;
assert(repeated(@admDiffFor, f, [1; 1], [1 2]), [2; 4]);
assert(admDiffFor(f, 1, [1 2]), [2 0; 0 4]);
assert(admDiffFor(f, [1i; 1], [1 2]), [2i; 4]);
assert(admDiffFor(f, [1; 1], [1i 2]), [2i; 4]);
assert(admDiffFor(f, [1; 1], single([1 2])), [2; 4]);
expect_error('adjoin:seed', @() admDiffFor(f, [1; 1; 1], [1 2]));
assert(repeated(@admDiffRev, f, [1 3], [1 2]), [2 12]);
assert(admDiffRev(f, [1i 3], [1 2]), [2i 12]);
expect_error('adjoin:seed', @() admDiffRev(f, [1; 3], [1 2]));

s = struct('a', {[1 2], 3}, 'b', {{4, 'text'; 5, []}, [6 7; 8 9]});
f = @(s) [s(1).a * s(2).a, s(1).b{2, 1} * s(2).b(1, 2), s(1).b{1}, s(2).b(2, :)];
J = admDiffFD(f, 1, s);
assert(repeated(@admDiffFor, f, 1, s), J, 1e-6);
assert(admDiffFor(f, (1:9).', s), J * (1:9).', 1e-5);
assert(repeated(@admDiffRev, f, 1, s), J, 1e-6);
assert(admDiffRev(f, 1:6, s), (1:6) * J, 1e-5);
assert(admDiffRev(f, 1, orderfields(s, [2 1])), J(:, [4:9, 1:3]), 1e-6);
end

function sources()
inner = @(k) {'function y = inner(x)', sprintf('y = %d * x;', k), 'end'};
enter_new_folder('outer.m', {'function y = outer(x)', 'y = inner(x);', 'end'});
for k = 2:3
  mkdir(num2str(k));
  lines = inner(k);
  write_lines([num2str(k), '/inner.m'], lines{:});
end
home = pwd();
before = path();
cleanup = onCleanup(@() path(before));
addpath(home, [home, '/2']);
assert(repeated(@admDiffRev, @outer, 1, 1), 2);
addpath([home, '/3']);
assert(repeated(@admDiffRev, @outer, 1, 1), 3);
cd('2');
assert(repeated(@admDiffRev, @outer, 1, 1), 2);
cd(home);
assert(repeated(@admDiffRev, @outer, 1, 1), 3);
assert(repeated(@admDiffFor, @outer, 1, 1), 3);
% One driver sees the change first, and the other's shortcut must not outlive it.
lines = inner(4);
write_lines('3/inner.m', lines{:});
assert([admDiffFor(@outer, 1, 1), admDiffRev(@outer, 1, 1)], [4 4]);
% Once files have been at rest, their status stands for their content, and for the current folder.
pause(2.1);
assert(repeated(@admDiffRev, @outer, 1, 1), 4);
cd('2');
assert(admDiffRev(@outer, 1, 1), 2);
cd(home);
assert(repeated(@admDiffRev, @outer, 1, 1), 4);
lines = inner(5);
write_lines('inner.m', lines{:});
assert(admDiffRev(@outer, 1, 1), 5);

% The same text, in files whose subfunctions differ.
lines = @(name, k) {['function J = ', name], 'J = admDiffRev(@(x) own(x), 1, 1);', 'end', ...
                    'function y = own(x)', ['y = ', k, ' * x;'], 'end'};
enter_new_folder('one.m', lines('one', '2'), 'other.m', lines('other', '3'));
assert([one(), one(), one(), other(), other(), other(), one()], [2 2 2 3 3 3 2]);
end

function run_time_variants()
for k = [2 2 2 3 3 3 2]
  for x = {1, [1 1]}
    f = @(x) k * sum(x) / numel(x);
    tangent = adjoin_variant('tangent', '01', 1, '', '', {f, x{1}});
    assert(tangent(f, x{1}, x{1}), k);
  end
end
end
