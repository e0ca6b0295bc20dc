function d = d_zeros(value)
% D_ZEROS  A zero derivative with the direction first.
%   D = d_zeros(V) is zeros([ndd, size(V)]), or a cell or structure of those if V is one.
%
%   See also d_zeros_size, option.
if iscell(value) || isstruct(value)
  d = adjoin_leafwise(@d_zeros, value);
else
  d = d_zeros_size(size(value));
end
end
