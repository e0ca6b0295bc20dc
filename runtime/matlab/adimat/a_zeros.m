function varargout = a_zeros(varargin)
% A_ZEROS  Zero adjoints, from values.
%   [A_U, A_V, ...] = a_zeros(U, V, ...) are shaped like U, V, ..., through cells and structures.
%
%   See also a_zeros1, adimat_adjsum.
varargout = a_zeros1(varargin);
end
