function value = adimat_pop1()
% ADIMAT_POP1  Take one value off the stack.
%
%   See also adimat_push1, adimat_pop.
value = adimat_pop();
end
