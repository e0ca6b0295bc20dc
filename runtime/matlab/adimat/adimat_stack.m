function name = adimat_stack(varargin)
% ADIMAT_STACK  Accepted for ADiMat's scripts. adjoin has one kind of stack, which needs no choosing.
name = 'default';
end
