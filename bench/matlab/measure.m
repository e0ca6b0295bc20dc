function measure(pattern)
% Prints the cost of a gradient over that of the function: through admDiffRev, and through a_NAME called directly.
% PATTERN selects kernels by name.
rand('state', 1);
fprintf('%-18s %8s %11s %11s %8s %11s\n', 'kernel', 'size', 'primal, ms', 'admDiffRev', 'a_NAME', 'first call');
kernels = {'rosenbrock', [100, 1e4, 1e6], @(n) {rand(n, 1)};
           'gmm', [100, 2e4], @(n) {0.1 * rand(5 * 66, 1), rand(10, n), 5};
           'network', [32, 2000], @(n) {struct('W', {rand(60, 30), rand(60) / 60, rand(10, 60)}, ...
                                               'b', {rand(60, 1), rand(60, 1), rand(10, 1)}), rand(30, n), rand(10, n)};
           'heat', [20, 300], @(n) {rand(n), 20};
           'process', [30, 600], @(n) {[1; 0.3; 0.5], rand(n, 1), rand(n, 1)};
           'elastic_bar', [100, 1e5], @(n) {1 + rand(n, 1)};
           'rosenbrock_looped', [100, 1e4, 1e5], @(n) {rand(n, 1)};
           'gmm_looped', [20, 1000], @(n) {0.1 * rand(5 * 66, 1), rand(10, n), 5};
           'pendulum', [20, 2000, 2e4], @(n) {rand(5, 1), n};
           'sweep', [100, 1e4, 1e5], @(n) {4 + rand(n, 1)};
           'springs', [100, 1e4, 1e5], @(n) {2 * rand(3, n), [1:n; 2:n, 1]'}};
for row = kernels.'
  [name, sizes, make] = row{:};
  if isempty(regexp(name, pattern, 'once'))
    continue
  end
  for n = sizes
    measure_one(name, n, make(n));
  end
end
end

function measure_one(name, n, args)
f = str2func(name);
options = repmat({admOptions('independents', 1)}, 1, numel(args) > 1);
f(args{:});
started = tic();
admDiffRev(f, 1, args{:}, options{:});
first = toc(started);
% Until a folder has rested, the drivers compare its files by content.
admDiffRev(f, 1, args{:}, options{:});
pause(2.1);
rehash();
adjoint = str2func(['a_', name]);
times = least_times({@() f(args{:}), @() admDiffRev(f, 1, args{:}, options{:}), @() adjoint(args{:}, 1)});
fprintf('%-18s %8d %11.3f %11.2f %8.2f %9.2f s\n', name, n, 1e3 * times(1), times(2:3) / times(1), first - times(2));
end

% The calls take turns, so that a disturbance meets them all.
function least = least_times(calls)
least = Inf(size(calls));
started = tic();
for turn = 1:200
  for k = 1:numel(calls)
    one = tic();
    [~] = calls{k}();
    least(k) = min(least(k), toc(one));
  end
  if turn >= 2 && toc(started) > 1
    break
  end
end
end
