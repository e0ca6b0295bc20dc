function [count, varargout] = adjoin_wide_received(varargin)
%ADJOIN_WIDE_RECEIVED Check the derivatives that d_f is given, and count their directions.
%   [COUNT, D1, D2, ...] = ADJOIN_WIDE_RECEIVED(D1, V1, D2, V2, ...) gives each the exact form of a wide one.
varargout = varargin(1:2:end);
values = varargin(2:2:end);
count = size(varargout{1}, 1);
is_exact = count > 0;
for k = 1:numel(values)
  v = values{k};
  d = varargout{k};
  is_exact = is_exact && isnumeric(v) && isa(d, 'double') && ~issparse(v) && ~issparse(d) && ...
             size(d, 1) == count && numel(d) == count * numel(v);
  if is_exact
    varargout{k} = reshape(d, [count, size(v)]);
  end
end
if ~is_exact
  [~, count] = adjoin_extracted(varargout, values, 1, true);
  count = max(count, 1);
  varargout = adjoin_wide_conformed(varargout, values, count);
end
end
