function cases = rule_cases(group)
%RULE_CASES The table in tests/matlab/rules/GROUP.m, a cell of {names, handle, {arguments}, options...}.
%   NAMES are the built-ins that a case tests, with spaces between.
folder = fullfile(fileparts(fileparts(mfilename('fullpath'))), 'rules');
addpath(folder);
cases = feval(group);
end
