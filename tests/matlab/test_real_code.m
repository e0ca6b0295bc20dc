function test_real_code()
%TEST_REAL_CODE Function files that ship with Octave, differentiated as they stand.
%   Each is copied under another name, so that its source is used even where the built-in has a rule.
v = [0.3, 1.2, -0.7, 2.1, 0.9, 1.7];
t = [0.1, 0.5, 0.8, 1.3, 1.9, 2.2];
A = [2, 0.3, -0.4; 0.5, 3, 0.7; 0.2, -0.6, 1.5];
M = sin(reshape(1:16, 4, 4) .^ 2);
cases = {
  'cumtrapz', @(f, x, y) f(x, y), {t, v}
  'del2', @(f, M) f(M), {M}
  'del2', @(f, y, x) f(y, x), {v, t}
  'gradient', @(f, M, h) f(M, h), {M, 0.3}
  'polyfit', @(f, x, y) f(x, y, 2), {t, v}
  'interpft', @(f, x) f(x, 9), {v}
  'legendre', @(f, x) f(3, x), {t / 3}
  'kurtosis', @(f, M) f(M), {M}
  'zscore', @(f, M) f(M), {M}
  'median', @(f, M) f(M), {M}
  'movmean', @(f, x) f(x, 3), {v.'}
  'movmax', @(f, x) f(x, 3), {v.'}
  'polyarea', @(f, x, y) f(x, y), {t, v}
  'rectint', @(f, a, b) f(a, b), {[0, 0, 1, 1.1], [0.5, 0.4, 1, 1]}
  'planerot', @(f, x) f(x), {v(1:2).'}
  'krylov', @(f, A, b) f(A, b, 2), {A, v(1:3).'}
  'toeplitz', @(f, x) f(x), {v}
  'flip', @(f, x) f(x), {v}
  'cart2pol', @(f, x, y) f(x, y), {t, 0.4}
  'freqz', @(f, b, a) f(b, a, 4), {t, v}
  'detrend', @(f, x) f(x, 2), {v.'}
  'ellipke', @(f, m) f(m), {t / 3}
};
folder = tempname(pwd);
mkdir(folder);
for name = cases(:, 1).'
  write_lines(fullfile(folder, ['copied_', name{1}, '.m']), fileread(file_in_loadpath([name{1}, '.m'])));
end
warning('off', 'Octave:function-name-clash');
cd(folder);
for k = 1:size(cases, 1)
  [name, use, args] = cases{k, :};
  f = str2func(['copied_', name]);
  try
    check_derivatives(@(varargin) use(f, varargin{:}), args);
  catch problem
    error('%s: %s', name, problem.message);
  end
end
end
