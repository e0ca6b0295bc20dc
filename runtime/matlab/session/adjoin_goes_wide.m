function answer = adjoin_goes_wide(mode, values, S)
%ADJOIN_GOES_WIDE Whether one run on these VALUES should take all the directions of the seed S.
%   The vector mode promises that. Otherwise it pays unless there are few directions, or the arrays are so
%   large that the interpreter's own cost is nothing beside theirs.
count = size(S, 2);
answer = strcmp(mode, 'vector');
if ~answer && count >= 8
  values{1} = adjoin_captured(values{1});
  about = whos('values');
  answer = about.bytes <= 4e4 && about.bytes * count <= 3e7 && ~any(cellfun(@issparse, values));
end
end
