function test_tutorial()
% The examples of ADiMat's tutorial on missing derivatives, each in all three modes.
J = [-sin(1), sin(3)];
home = pwd;
partials = {'partial_quad_a.m', {'function r = partial_quad_a(fun, a, b)', 'global gain', ...
                                 'r = -gain * fun(a);'}, ...
            'partial_quad_b.m', {'function r = partial_quad_b(fun, a, b)', 'r = fun(b);'}};
vector_rule = {'function [d_r, r] = adimat_diff_quad(d_fun, fun, d_a, a, d_b, b)'
               'r = quad(fun, a, b);'
               'd_r = d_zeros(r);'
               'for i = 1:size(d_a, 1)'
               '  d_r(i, :) = partial_quad_a(fun, a, b) * d_a(i) + partial_quad_b(fun, a, b) * d_b(i);'
               'end'};
reverse_rule = {'function [a_a, a_b] = adimat_a_quad_011(fun, a, b, adj)'
                'a_a = adj .* partial_quad_a(fun, a, b);'
                'a_b = adj .* partial_quad_b(fun, a, b);'};

enter_new_folder('intsin.m', integral_by('intsin', 'quad', false));
expect_jacobian(J, 1e-14, 'intsin', 1, 3);
[differences, value] = admDiffFD(@intsin, 1, 1, 3);
assert([differences, value], [J, 1.5302948], 1e-6);

cd(home);
enter_new_folder('intsin_bmfunc.m', integral_by('intsin_bmfunc', 'quad', true), partials{:});
expect_users_rule(J, 'intsin_bmfunc');

cd(home);
enter_new_folder('intsin_vector.m', integral_by('intsin_vector', 'quad', false), ...
                 'adimat_diff_quad.m', vector_rule, partials{:});
expect_users_rule(J, 'intsin_vector');

cd(home);
enter_new_folder('intsin_reverse.m', integral_by('intsin_reverse', 'quad', false), 'adimat_a_quad_011.m', ...
                 reverse_rule, partials{:});
expect_users_rule(J, 'intsin_reverse');

cd(home);
enter_new_folder('own_sin.m', {'function y = own_sin(x)', ...
                               '%ADiMat BMFUNC $$ = sin($1) DIFFTO times(cos($1), $@1)', ...
                               'y = sin(x);'});
expect_jacobian(0.5403023, 1e-7, 'own_sin', 1);

cd(home);
enter_new_folder('cintsin.m', integral_by('cintsin', 'cquad', false), ...
                 'cintsin_bmfunc.m', integral_by('cintsin_bmfunc', 'cquad', true), partials{:});
[output, status] = mkoctfile('--mex', '-o', 'cquad', ...
                             fullfile(fileparts(mfilename('fullpath')), 'midpoint.c'));
assert(status == 0, 'mkoctfile failed: %s', output);
rehash();
assert(cintsin(1, 3), cos(1) - cos(3), 1e-5);
for driver = {@admDiffFor, @admDiffVFor, @admDiffRev}
  expect_refusal('cintsin.m:2.*''cquad''', driver{1}, @cintsin, 1, 3);
end
% The tutorial copies its rules without renaming the functions in them.
warning('off', 'Octave:function-name-clash');
addpath(pwd);
enter_new_folder('adimat_diff_cquad.m', vector_rule, 'a_cquad_011.m', reverse_rule);
expect_users_rule(J, 'cintsin_bmfunc');
end

function lines = integral_by(name, solver, is_declared)
directives = {['%ADiMat BMFUNC $$ = ', solver, '($1, $2, $3) DIFFTO partial_quad_a($1, $2, $3) .* $@2 + ', ...
               'partial_quad_b($1, $2, $3) .* $@3'], ...
              '%ADiMat BMFUNC $$ = partial_quad_a($1, $2, $3) NODIFF', ...
              '%ADiMat BMFUNC $$ = partial_quad_b($1, $2, $3) NODIFF'};
lines = [{['function r = ', name, '(a, b)']}, directives(1:3 * is_declared), ...
         {['r = ', solver, '(@sin, a, b);']}];
end

% adjoin's own rule gives the same numbers, so a gain in the user's shows that it ran.
function expect_users_rule(expected, name)
global gain
for gain_now = [1, 2]
  gain = gain_now;
  expect_jacobian(expected .* [gain, 1], 1e-14, name, 1, 3);
end
end
