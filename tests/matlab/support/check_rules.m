function check_rules(group, only)
%CHECK_RULES Run CHECK_DERIVATIVES on the cases in tests/matlab/rules/GROUP.m, or ONLY on those of a built-in.
%   Every case runs, and the error lists all that failed.
failures = {};
cases = rule_cases(group);
for k = 1:numel(cases)
  [names, f, args] = cases{k}{1:3};
  if nargin > 1 && ~any(strcmp(only, strsplit(names)))
    continue
  end
  try
    check_derivatives(f, args, cases{k}{4:end});
  catch problem
    failures{end + 1} = sprintf('%s, case %d (%s): %s', group, k, names, problem.message); %#ok<AGROW>
  end
end
if ~isempty(failures)
  error('%s', strjoin(failures, newline));
end
end
