function adimat_push1(value)
% ADIMAT_PUSH1  Put one value on the stack.
%
%   See also adimat_pop1, adimat_push.
adimat_push(value);
end
