function spreader = adjoin_spreader(counts)
%ADJOIN_SPREADER A handle that calls its first argument on the others, with the cells of some written out.
%   COUNTS has -1 for an argument that is passed as it is. For [-1, 2] the handle is
%   @(f, a1, a2) f(a1, a2{1}, a2{2}), in which the compiler can count the arguments.
persistent keys spreaders
key = sprintf('%d,', counts);
known = find(strcmp(keys, key), 1);
if known
  spreader = spreaders{known};
  return
end
passed = '';
for k = 1:numel(counts)
  if counts(k) < 0
    passed = [passed, sprintf(', a%d', k)];
  elseif counts(k) > 0
    passed = [passed, sprintf(', a%d{%d}', [k + zeros(1, counts(k)); 1:counts(k)])];
  end
end
spreader = str2func(['@(f', sprintf(', a%d', 1:numel(counts)), ') f(', passed(3:end), ')']);
keys{end + 1} = key;
spreaders{end + 1} = spreader;
end
