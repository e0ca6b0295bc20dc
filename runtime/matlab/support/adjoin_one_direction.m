function d = adjoin_one_direction(rule, result, varargin)
%ADJOIN_ONE_DIRECTION Call a vector-mode RULE, adimat_diff_X, with plain derivatives for one direction.
%   D = ADJOIN_ONE_DIRECTION(RULE, RESULT, D1, P1, D2, P2, ...) is shaped like RESULT.
global adjoin_ndd
before = adjoin_ndd;
adjoin_ndd = 1;
try
  for k = 1:2:numel(varargin)
    if isa(varargin{k + 1}, 'function_handle')
      varargin{k} = d_zeros(varargin{k + 1});
    else
      varargin{k} = reshaped(varargin{k}, varargin{k + 1}, 1);
    end
  end
  d = reshaped(rule(varargin{:}), result, []);
catch problem
  adjoin_ndd = before;
  rethrow(problem);
end
adjoin_ndd = before;
end

function d = reshaped(d, value, leading)
if isnumeric(d)
  d = reshape(full(d), [leading, size(value)]);
elseif iscell(d)
  for k = 1:numel(d)
    d{k} = reshaped(d{k}, value{k}, leading);
  end
elseif isstruct(d) && isstruct(value)
  names = fieldnames(d);
  for k = 1:numel(d)
    for n = 1:numel(names)
      d(k).(names{n}) = reshaped(d(k).(names{n}), value(k).(names{n}), leading);
    end
  end
end
end
