function adjoint = a_zeros1(value)
% A_ZEROS1  A zero adjoint, from a value.
%   A = a_zeros1(V) is shaped like V, through cells and structures.
%
%   See also a_zeros.
adjoint = adjoin_leafwise(@(leaf) zeros(size(leaf)), value);
end
