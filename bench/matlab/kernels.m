function rows = kernels(pattern)
% For each kernel whose name matches PATTERN: that name, its sizes, and what makes its arguments for a size.
rows = {'rosenbrock', [100, 1e4, 1e6], @(n) {rand(n, 1)};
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
rows = rows(~cellfun('isempty', regexp(rows(:, 1), pattern, 'once')), :);
end
