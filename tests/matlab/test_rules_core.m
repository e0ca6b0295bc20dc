function test_rules_core()
%TEST_RULES_CORE The rules for operators, reductions, shapes and containers agree with differences.
check_rules('operators');
check_rules('reductions');
check_rules('shapes');
check_rules('collections');
check_rules('support_functions');
check_conventions();
check_varied_options();
check_refusals();
end

% By default a dimension or a count is an independent like any other argument.
function check_varied_options()
A = magic(3);
f = @(x, n) {prod(x, n), dot(x, A, n), diff(x, n, n), cummax(A, n), max(x, [], n), mean(x, n), sort(x, n), ...
             circshift(x, n), repmat(A, n), diag(x, n), trapz(x, x, n), cross(x, A, n), var(x, n - 1, n), ...
             median(x, n), cumprod(x, n), rot90(x, n), flip(x, n), zeros(n), linspace(0, x(1), n), ...
             movmean(A, n)};
J = admDiffRev(f, 1, A.', 2);
assert(J, [admDiffFor(f, 1, A.', 2, admOptions('independents', 1)), zeros(size(J, 1), 1)], 1e-10);
end

% What differences cannot tell, and what Octave 7 lacks.
function check_conventions()
assert(admDiffRev(@(x) [abs(x(1)), max(x), min(x(1), x(2))], 1, [0, 0]), [1, 0; 1, 0; 0.5, 0.5]);
assert(admDiffFor(@(x) max(Inf * x, 1), 1, -1), 0);
assert(admDiffRev(@(x) prod(x), 1, [1e-200, 1e-200, 1e200]), [1, 1, 0], 1e-15);
assert(admDiffRev(@(x) [mean(x, 'all'), max(x, [], 'all')], 1, [1, 4; 3, 2]), ...
       [0.25, 0.25, 0.25, 0.25; 0, 0, 1, 0]);
assert(admDiffRev(@(x) rms(x), 1, [1, 7]), [0.1, 0.7], 1e-15);
end

function check_refusals()
refused = {@(x) cumsum(x, 'reverse'), @(x) accumarray([1; 1], x, [], @max), @(x) tril(x, 0, 'pack'), ...
           @(x) arrayfun(@sin, x, 'ErrorHandler', @disp)};
for k = 1:numel(refused)
  message = '';
  try
    admDiffRev(refused{k}, 1, [1, 2]);
  catch problem
    message = problem.message;
  end
  assert(~isempty(regexp(message, 'cannot differentiate ''\w+'' with.*help:', 'once')), ...
         'case %d: %s', k, message);
end
end
