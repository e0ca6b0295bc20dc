function answer = adjoin_goes_wide(values, S, largest)
%ADJOIN_GOES_WIDE Whether admDiffFor should take all the directions of the seed S in one run on these VALUES.
%   That pays unless there are few directions, or the arrays are so large that the interpreter's own cost is
%   nothing beside theirs. LARGEST counts the elements of the largest that the function is known to make.
count = size(S, 2);
answer = count >= 4 && ~any(cellfun(@issparse, values));
if answer
  values{1} = adjoin_captured(values{1});
  about = whos('values');
  largest = max(largest, about.bytes / 8);
  answer = largest <= 1e4 && largest * count <= 4e6;
end
end
