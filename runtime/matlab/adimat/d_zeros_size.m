function d = d_zeros_size(extents)
% D_ZEROS_SIZE  A zero derivative with the direction first, from a size.
%   D = d_zeros_size(SZ) is zeros([ndd, SZ]).
%
%   See also d_zeros, option.
d = zeros([option('ndd'), extents]);
end
