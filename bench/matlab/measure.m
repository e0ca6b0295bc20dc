function measure(pattern)
% Prints the cost of a gradient over that of the function: through admDiffRev, and through a_NAME called directly.
% PATTERN selects kernels by name.
rand('state', 1);
fprintf('%-18s %8s %11s %11s %8s %11s\n', 'kernel', 'size', 'primal, ms', 'admDiffRev', 'a_NAME', 'first call');
for row = kernels(pattern).'
  [name, sizes, make] = row{:};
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
