function name = adimat_adjoint(varargin)
% ADIMAT_ADJOINT  Accepted for ADiMat's scripts. adjoin has one kind of adjoint, which needs no choosing.
name = 'default';
end
