function adjoint = adimat_adjreshape(value, adjoint)
% ADIMAT_ADJRESHAPE  Give an adjoint the shape of its value.
%   A = adimat_adjreshape(V, A) is A reshaped like V, unless V is a scalar.
%
%   See also adimat_adjred.
if ~isscalar(value)
  adjoint = reshape(adjoint, size(value));
end
end
