function part = adjoin_wide_read(d, selected, count, varargin)
%ADJOIN_WIDE_READ The wide derivative of SELECTED, which is V(VARARGIN{:}), from the derivative D of any V.
if isnumeric(d)
  % The product shares no memory with D, which the next store into D would have to copy.
  part = 1 * reshape(d(:, varargin{:}), [count, size(selected)]);
elseif isa(d, 'adjoin_directions')
  each = cellfun(@(one) one(varargin{:}), adjoin_each_direction(d), 'UniformOutput', false);
  part = adjoin_wide_joined(each, selected);
else
  part = d(varargin{:});
end
end
