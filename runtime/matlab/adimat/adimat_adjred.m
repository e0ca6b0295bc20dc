function adjoint = adimat_adjred(value, adjoint)
% ADIMAT_ADJRED  Undo the expansion of a scalar in an adjoint.
%   A = adimat_adjred(V, A) is the sum of all of A if V is a scalar, and A otherwise.
%
%   See also adimat_adjreshape.
if isscalar(value)
  adjoint = sum(adjoint(:));
end
end
