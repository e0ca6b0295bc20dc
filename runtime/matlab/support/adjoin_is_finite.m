function answer = adjoin_is_finite(varargin)
%ADJOIN_IS_FINITE Whether the numbers in these derivatives, at any depth, have a finite sum.
total = 0;
for k = 1:nargin
  v = varargin{k};
  if isa(v, 'adjoin_outer')
    v = 1 / is_finite(v);
  end
  if isnumeric(v)
    total = total + sum(sum(v(:, :)));
    continue
  elseif isstruct(v)
    v = struct2cell(v);
  end
  if iscell(v) && ~adjoin_is_finite(v{:})
    total = NaN;
  end
end
answer = total - total == 0;
end
