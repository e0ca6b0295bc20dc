function test_script_helpers()
% Scripts that call g_f, d_f and a_f themselves, and the helpers that rules call.
enter_new_folder('model.m', {'function [y, w] = model(a, b, c)', 'y = b * a .* c.scale;', 'w = b + 1;'});
for mode = 'Ffr'
  assert(logical(admTransform(@model, admOptions('i', [1, 3], 'd', 1, 'mode', mode))));
end
rehash();
a = [1, 2];
c = struct('scale', 5);
J = [15, 0, 3; 0, 15, 6];
S = [1, 2; 3, 4; 5, 6];

[g_a, g_c] = createFullGradients(a, c);
assert(option('ndd'), 3);
[g_y, y, w] = g_model(g_a, a, 3, g_c, c);
assert({admJacFor(g_y), g_y{3}, y, w}, {J, [3, 6], [15, 30], 4});
[a_a, a_c, y] = a_model(a, 3, c, createSeededGradientsRev([1, 2; 3, 4], y));
assert(admJacRev(a_a, a_c), [1, 2; 3, 4] * J);

adimat_derivclass('vector_directderivs');
[d_a, d_c] = createSeededGradientsFor(S, a, c);
assert(size(d_a), [2, 1, 2]);
assert(admJacFor(d_model(d_a, a, 3, d_c, c)), J * S);
assert(d_zeros({a, c}), {zeros(2, 1, 2), struct('scale', [0; 0])});
assert(admGetDD(call(@(g) [g; 2 * g], d_a), 2), [2, 4; 4, 8]);

adimat_derivclass('scalar_directderivs');
[g_a, g_c] = createZeroGradients(1, a, c);
g_a(2) = 1;
assert(g_model(g_a, a, 3, g_c, c), [0, 15]);
assert(a_model(a, 3, c, createSeededGradientsRev([0, 1], y)), [0, 15]);
fail('createFullGradients(a)', 'one direction');
fail('createSeededGradientsFor([1; 2; 3], a)', 'for 3 numbers');
fail('adimat_derivclass(''other'')', 'unknown layout');

check_directions();
check_stack();
ADiMat_startup();
adimat_stack('native-cell');
adimat_adjoint('default');
end

function check_directions()
adimat_derivclass('arrderivclass');
g = createZeroGradients(2, [0, 0, 0]);
g{1} = [1, 2, 3];
g = admSetDD(g, 2, [4; 5; 6]);
assert([admGetNDD(g), size(g)], [2, 1, 3]);
assert(admJacFor(2 * g(end) - sum(g)), [0, -3]);
g(1) = g(2) + g_zeros([1, 1]);
assert(admJacFor(calln(@vertcat, g(1), g(3))), [2, 5; 3, 6]);
end

function check_stack()
adimat_push(1, 'two');
adimat_push1({3});
assert(adimat_pop1(), {3});
[second, first] = adimat_pop();
assert({first, second}, {1, 'two'});
fail('adimat_pop1()', 'than were pushed');
assert(adimat_adjsum({1, struct('x', 2)}, {3, struct('x', 4)}), {4, struct('x', 6)});
end
