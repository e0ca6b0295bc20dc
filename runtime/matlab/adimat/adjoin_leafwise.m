function result = adjoin_leafwise(action, value, varargin)
% ADJOIN_LEAFWISE  Apply a function to each array in nested cells and structures.
%   R = adjoin_leafwise(ACTION, V, ...) is V with ACTION(LEAF, ...) for each of its leaves. Further arguments
%   are nested like V, and give ACTION their own leaves.
result = value;
others = varargin;
if iscell(value)
  for k = 1:numel(value)
    for j = 1:numel(others)
      others{j} = varargin{j}{k};
    end
    result{k} = adjoin_leafwise(action, value{k}, others{:});
  end
elseif isstruct(value)
  names = fieldnames(value);
  for k = 1:numel(value)
    for n = 1:numel(names)
      for j = 1:numel(others)
        others{j} = varargin{j}(k).(names{n});
      end
      result(k).(names{n}) = adjoin_leafwise(action, value(k).(names{n}), others{:});
    end
  end
else
  result = action(value, varargin{:});
end
end
