function [spread, stacked] = adjoin_converters(seeded, gathered, S)
%ADJOIN_CONVERTERS Handles that convert between the columns of a seed S and derivatives.
%   SPREAD(COLUMN) is ADJOIN_UNFLATTEN(COLUMN, SEEDED). STACKED(D) is ADJOIN_FLATTEN(D, GATHERED), though it
%   may be sparse; the caller checks its class and length. For many directions they are written out.
spread = @(column) adjoin_unflatten(column, seeded);
stacked = @(d) adjoin_flatten(d, gathered);
if size(S, 2) < 6
  return
end
ranges = {'c(%d:%d)', 'full(c(%d:%d))'};
[parts, ~, n] = adjoin_layout(adjoin_numbered('x', 1:numel(seeded)), seeded, ranges{1 + issparse(S)});
if n > 0
  parts = strrep(parts, sprintf('c(1:%d)', n), 'c');
  spread = str2func(['@(c) {', strjoin(parts, ', '), '}']);
end
[~, column, n] = adjoin_layout(adjoin_numbered('d{', 1:numel(gathered), '}'), gathered, '');
if n > 0
  stacked = str2func(['@(d) ', column]);
end
end
