function test_rule_coverage()
%TEST_RULE_COVERAGE Every built-in that has a rule has a case in tests/matlab/rules.
[status, listing] = system([adjoin_shell_word(adjoin_compiler()), ' -matlabrules']);
assert(status == 0, '%s', listing);
ruled = regexp(regexprep(listing, '(^|\n)[^:\n]*:', ' '), '\S+', 'match');
assert(numel(ruled) > 200);

tested = {};
for file = dir(fullfile(fileparts(mfilename('fullpath')), 'rules', '*.m')).'
  cases = rule_cases(file.name(1:end - 2));
  for k = 1:numel(cases)
    tested = [tested, strsplit(cases{k}{1})]; %#ok<AGROW>
  end
end

% There is nothing to compare with where the interpreter lacks the function, and ADiMat's helpers have
% their own test.
missing = setdiff(ruled, tested);
helpers = fileparts(which('d_zeros'));
is_excused = cellfun(@(name) isempty(which(name)) || strcmp(fileparts(which(name)), helpers), missing);
assert(all(is_excused), 'no case for: %s', strjoin(missing(~is_excused)));
end
