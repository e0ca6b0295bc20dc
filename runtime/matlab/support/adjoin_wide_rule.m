function d = adjoin_wide_rule(count, rule, result, varargin)
%ADJOIN_WIDE_RULE Call a vector-mode RULE, adimat_diff_X, with all COUNT directions.
%   D = ADJOIN_WIDE_RULE(COUNT, RULE, RESULT, D1, P1, D2, P2, ...) is the wide derivative of RESULT.
before = option('ndd');
option('ndd', count);
restorer = onCleanup(@() option('ndd', before));
for k = 1:2:numel(varargin)
  if isa(varargin{k + 1}, 'function_handle')
    varargin{k} = d_zeros(varargin{k + 1});
  else
    varargin{k} = adjoin_wide_stacked(varargin{k}, count);
  end
end
d = adjoin_wide_conformed({rule(varargin{:})}, {result}, count);
d = d{1};
end
