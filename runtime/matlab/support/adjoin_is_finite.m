function answer = adjoin_is_finite(varargin)
%ADJOIN_IS_FINITE Whether the numbers in these derivatives, at any depth, have a finite sum.
answer = true;
for k = 1:nargin
  v = varargin{k};
  if isnumeric(v)
    answer = isfinite(full(sum(sum(v(:, :)))));
  elseif iscell(v)
    answer = adjoin_is_finite(v{:});
  elseif isstruct(v)
    contents = struct2cell(v);
    answer = adjoin_is_finite(contents{:});
  end
  if ~answer
    return
  end
end
end
