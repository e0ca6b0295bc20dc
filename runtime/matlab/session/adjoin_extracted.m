function [d, count] = adjoin_extracted(g, v, k, is_stacked)
%ADJOIN_EXTRACTED Direction K of a derivative G of the value V, and how many directions G has.
%   Arrays in G have the direction first if IS_STACKED. Otherwise they are adjoin_directions objects, or plain
%   derivatives, which serve for every direction and count as 0.
count = 0;
if isa(g, 'adjoin_directions')
  count = admGetNDD(g);
  d = g{min(k, count)};
elseif isnumeric(v) || islogical(v)
  d = g;
  if is_stacked
    count = size(g, 1);
    if numel(g) ~= count * numel(v)
      error('adjoin:derivative', ['a derivative of size %s does not fit a value of size %s\n', ...
            'help: put the direction first, as d_zeros does'], mat2str(size(g)), mat2str(size(v)));
    end
    d = reshape(g(min(k, count), :), size(v));
  end
elseif iscell(v) && iscell(g) && numel(g) == numel(v)
  d = g;
  for j = 1:numel(v)
    [d{j}, own] = adjoin_extracted(g{j}, v{j}, k, is_stacked);
    count = agreed(count, own);
  end
elseif isstruct(v) && isstruct(g) && numel(g) == numel(v) && all(isfield(g, fieldnames(v)))
  d = v;
  for name = fieldnames(v).'
    for j = 1:numel(v)
      [d(j).(name{1}), own] = adjoin_extracted(g(j).(name{1}), v(j).(name{1}), k, is_stacked);
      count = agreed(count, own);
    end
  end
elseif iscell(v) || isstruct(v)
  error('adjoin:derivative', ['a derivative does not have the parts of its value, a %s\n', ...
        'help: make it with createFullGradients or createZeroGradients'], class(v));
elseif adjoin_is_value_object(v)
  if ~isstruct(g)
    g = adjoin_fields(g);
  end
  [d, count] = adjoin_extracted(g, adjoin_fields(v), k, is_stacked);
else
  d = adjoin_zeros(v);
end
end

function count = agreed(count, other)
if count > 0 && other > 0 && count ~= other
  error('adjoin:derivative', ['one derivative has %d directions and another %d\n', ...
        'help: make them all in one call of createSeededGradientsFor'], count, other);
end
count = max(count, other);
end
