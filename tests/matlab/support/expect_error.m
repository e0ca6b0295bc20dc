function expect_error(identifier, action)
%EXPECT_ERROR Check that ACTION() raises an error with this identifier and a remedy.
try
  action();
catch problem
  if ~strcmp(problem.identifier, identifier) || isempty(strfind(problem.message, 'help: '))
    error('%s: expected %s, not %s: %s', func2str(action), identifier, problem.identifier, problem.message);
  end
  return
end
error('%s: expected %s', func2str(action), identifier);
end
