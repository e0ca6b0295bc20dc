function measure_jacobians(pattern)
% Prints the cost of a whole Jacobian over that of the function: by a tangent for each direction, through
% admDiffVFor, through d_NAME called directly, and through admDiffFor. PATTERN selects kernels by name.
rand('state', 1);
fprintf('%-18s %8s %6s %11s %9s %11s %9s %10s\n', 'kernel', 'size', 'ndd', 'primal, ms', 'tangents', ...
        'admDiffVFor', 'd_NAME', 'admDiffFor');
sizes = struct('rosenbrock', [100, 1000], 'gmm', 100, 'network', 32, 'heat', 20, 'process', [30, 600], ...
               'elastic_bar', 100, 'rosenbrock_looped', [100, 1000], 'gmm_looped', 20, 'pendulum', 2000, ...
               'sweep', [100, 1000], 'springs', 100);
for row = kernels(pattern).'
  [name, ~, make] = row{:};
  for n = sizes.(name)
    measure_one(name, n, make(n));
  end
end
end

function measure_one(name, n, args)
f = str2func(name);
options = admOptions('independents', 1);
ndd = size(admDiffVFor(f, 1, args{:}, options), 2);
admDiffFor(f, 1, args{:}, options);
% The fastest tangent there is: the variant that admDiffFor calls for each direction.
variant = adjoin_prepare(adjoin_job(f, [args, {options}], 0), 'tangent');
tangent = variant.forward;
adimat_derivclass('vector_directderivs');
d = createFullGradients(args{1});
% Until a folder has rested, the drivers compare its files by content.
pause(2.1);
rehash();
vector = str2func(['d_', name]);
times = least_times({@() f(args{:}), @() tangent(f, args{1}, args{:}), ...
                     @() admDiffVFor(f, 1, args{:}, options), @() vector(d, args{:}), ...
                     @() admDiffFor(f, 1, args{:}, options)});
fprintf('%-18s %8d %6d %11.3f %9.1f %11.1f %9.1f %10.1f\n', name, n, ndd, 1e3 * times(1), ...
        [ndd * times(2), times(3:5)] / times(1));
end
