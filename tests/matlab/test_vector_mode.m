function test_vector_mode()
% What is special to many directions in one run. check_derivatives holds every rule to that mode too.
home = pwd;
for check = {@check_single_run, @check_generated_file, @check_vector_rule, @check_growth, @check_choice}
  cd(home);
  check{1}();
end
end

function check_single_run()
enter_new_folder('counted.m', {'function y = counted(x, steps)', 'fprintf(''run;'');', ...
                               'y = chol(x * x'' + eye(2)) * nested(x, steps);', 'end', ...
                               'function y = nested(x, steps)', 'y = x;', ...
                               'if steps, y = sin(nested(x, steps - 1)); end', 'end'});
x = [1, 2; 3, 5];
options = admOptions('i', 1);
assert(evalc('J = admDiffVFor(@counted, 1, x, 2, options);'), 'run;');
assert(evalc('d_y = d_counted(reshape(eye(4), 4, 2, 2), x, 2);'), 'run;');
evalc('expected = admDiffRev(@counted, 1, x, 2, options);');
assert(d_y(:, :).', J, 1e-14);
assert(J, expected, 1e-13);
end

function check_generated_file()
% It knows no sizes, so each call here takes other branches of the same code.
enter_new_folder('mixed.m', {'function [y, s] = mixed(A, x, p)', ...
                             '%ADiMat BMFUNC $$ = tan($1) DIFFTO call(@(g) sec($1) .^ 2 .* g, $@1)', ...
                             'y = sum(A * x) + p.k * tan(cumsum(x))'';', 'y(end + 1, :) = p.k;', ...
                             's.parts{3} = [y(:); diff(x(:))];', 's.K = sparse(A) * p.k;'});
admTransform(@mixed, admOptions('mode', 'f'));
adimat_derivclass('vector_directderivs');
p = struct('k', 0.5);
for args = {{0.3, 0.2, p}, {[1, 2; 3, 4], [0.1; 0.2], p}, {2, [0.1, 0.2, 0.3], p}, {[1; 2], 0.4, p}}
  [A, x] = args{1}{:};
  [d_A, d_x, d_p] = createFullGradients(A, x, p);
  % Nothing but the arguments says how many directions there are.
  option('ndd', 99);
  [d_y, y, d_s] = d_mixed(d_A, A, d_x, x, d_p, p);
  ndd = size(d_A, 1);
  assert(size(d_y), size(zeros([ndd, size(y)])));
  assert(size(d_s.parts{1}), [ndd, 0, 0]);
  assert([d_y(:, :), d_s.parts{3}, d_s.K(:, :)].', admDiffFD(@mixed, 1, A, x, p), 1e-6);
end
expect_error('adjoin:derivative', @() d_mixed(ones(2, 1), 1, ones(3, 1), 1, struct('k', ones(2, 1)), p));
adimat_derivclass('scalar_directderivs');
end

function check_vector_rule()
global sizes
sizes = {};
enter_new_folder( ...
  'ruled.m', {'function y = ruled(x)', 'y = hypot(2 * x, 7);'}, ...
  'adimat_diff_hypot.m', {'function d_y = adimat_diff_hypot(d_a, a, d_b, b)', 'global sizes', ...
                          'sizes = [sizes, {size(d_a), size(d_b), size(d_zeros(a))}];', 'd_y = 3 * d_a;'}, ...
  'misruled.m', {'function y = misruled(x)', 'y = cosh(x);'}, ...
  'adimat_diff_cosh.m', {'function d_y = adimat_diff_cosh(d_x, x)', 'd_y = d_x(1, :);'});
assert(admDiffVFor(@ruled, 1, [1, 2, 3]), 6 * eye(3));
assert(sizes, {[3, 1, 3], [3, 1], [3, 1, 3]});
expect_error('adjoin:derivative', @() admDiffVFor(@misruled, 1, [1, 2, 3]));
end

function check_growth()
% The derivative of [] must still become that of a container, and what fills a container that of an array.
enter_new_folder('grown.m', {'function [y, s, c] = grown(x)', 's = [];', 'c = {};', 'y = [];', ...
                             'for k = 1:numel(x)', '  s(k).inner = [];', '  s(k).inner.v(2, k) = x(k);', ...
                             '  c{2 * k}(k) = x(k) ^ 2;', '  y(:, k) = [x(k); sum(c{2 * k - 1} + x(k))];', ...
                             'end', 'y(:, end + 2, 2) = x(1);'});
check_derivatives(@grown, {[0.3, 0.5, 0.7]}, 'nargout', 3);
end

function check_choice()
% admDiffFor takes all directions at once only while that needs little memory.
enter_new_folder('spread.m', {'function y = spread(x, n)', 'fprintf(''run;'');', ...
                              'y = sum(ones(n, 1) * x);'});
for choice = [10, 1; 10, 1; 10, 1; 1e4, 5; 10, 1].'
  shown = evalc('J = admDiffFor(@spread, 1, 1:5, choice(1), admOptions(''i'', 1));');
  assert(J, choice(1) * eye(5));
  assert(shown, repmat('run;', 1, choice(2)));
end
end
