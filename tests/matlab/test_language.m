function test_language()
% Each function in language/, in both modes against differences; and again through the files for any arguments.
folder = fullfile(fileparts(mfilename('fullpath')), 'language');
copyfile(fullfile(folder, '*'), pwd());
rehash();
x = [0.7; 1.3; 0.5; 1.6];
failures = {};
for name = {'jumps', 'swaps', 'growing', 'closures', 'recursion', 'variadic', 'nested', 'attempts', 'state', ...
            'octave_syntax', 'loaded', 'packages', 'objects', 'singular', 'classes', 'corners'}
  try
    check_derivatives(str2func(name{1}), {x}, 'hessian', ~any(strcmp(name{1}, {'singular', 'loaded'})));
    check_files(name{1}, x);
  catch problem
    failures{end + 1} = sprintf('%s: %s', name{1}, problem.message);
  end
end
assert(isempty(failures), '%s\n', failures{:});
end

function check_files(name, x)
[J, y] = admDiffFor(name, 1, x);
direction = cos(1:numel(x)).';
weights = reshape(sin(1:numel(y)), size(y));
rehash();
if nargin(name) == 1
  assert(feval(['g_', name], direction, x)(:), J * direction, 1e-10 * norm(J, 1));
  assert(feval(['a_', name], x, weights), J.' * weights(:), 1e-10 * norm(J, 1));
end
end
