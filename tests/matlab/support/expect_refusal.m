function expect_refusal(pattern, driver, f, varargin)
%EXPECT_REFUSAL Check that a driver raises one of adjoin's errors, with a remedy and a text that matches.
try
  driver(f, 1, varargin{:});
catch problem
  if ~strncmp(problem.identifier, 'adjoin:', 7) || ...
     isempty(regexp(problem.message, [pattern, '.*help: '], 'once'))
    error('expected a refusal like "%s", not: %s', pattern, problem.message);
  end
  return
end
error('expected a refusal like "%s"', pattern);
end
