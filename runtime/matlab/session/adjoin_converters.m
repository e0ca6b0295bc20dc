function [spread, stacked] = adjoin_converters(seeded, gathered, count)
%ADJOIN_CONVERTERS Handles that convert between columns and derivatives, for COUNT directions.
%   SPREAD(COLUMN) is ADJOIN_UNFLATTEN(COLUMN, SEEDED). STACKED(D) is ADJOIN_FLATTEN(D, GATHERED), though it
%   may be sparse; the caller checks its class and length. For many directions they are written out.
spread = @(column) adjoin_unflatten(column, seeded);
stacked = @(d) adjoin_flatten(d, gathered);
if count < 5
  return
end
[parts, ~, n] = adjoin_layout(adjoin_numbered('x', 1:numel(seeded)), seeded, 'full(c(%d:%d))');
if n > 0
  spread = str2func(['@(c) {', sprintf('%s, ', parts{1:end - 1}), parts{end}, '}']);
end
[~, column, n] = adjoin_layout(adjoin_numbered('d{', 1:numel(gathered), '}'), gathered, '');
if n > 0
  stacked = str2func(['@(d) ', column]);
end
end
