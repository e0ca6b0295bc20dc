function at = adjoin_linear_index(subs, sz)
%ADJOIN_LINEAR_INDEX Linear indices into an array of size SZ, from subscripts as ACCUMARRAY takes them.
if iscell(subs)
  columns = cellfun(@(sub) double(sub(:)), subs, 'UniformOutput', false);
  subs = [columns{:}];
end
at = double(subs);
count = size(subs, 2);
if count > 1
  sz(end + 1:count) = 1;
  at = (at - 1) * cumprod([1, sz(1:count - 1)]).' + 1;
end
end
