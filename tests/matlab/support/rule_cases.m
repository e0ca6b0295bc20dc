function cases = rule_cases(group)
%RULE_CASES The table in tests/matlab/rules/GROUP.m, as a cell of cases {names, handle, {arguments}, options...}.
%   The file gives those cells, or one row for each case. NAMES are the built-ins it tests, with spaces between.
folder = fullfile(fileparts(fileparts(mfilename('fullpath'))), 'rules');
addpath(folder);
cases = feval(group);
if ~iscell(cases{1})
  cases = cellfun(@spelled_out, num2cell(cases, 2), 'UniformOutput', false);
end
end

% In a row, the options may be one cell.
function row = spelled_out(row)
if numel(row) == 4 && iscell(row{4})
  row = [row(1:3), row{4}];
end
row = row([true(1, 3), ~cellfun('isempty', row(4:end))]);
end
