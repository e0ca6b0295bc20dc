function value = adjoin_frozen(value, ~, ~)
% ADJOIN_FROZEN  Mark a value that is good only for so many further derivatives.
%   V = adjoin_frozen(V, ORDERS, WITNESS) is V. Its rule counts ORDERS down each time that the call is
%   differentiated with respect to WITNESS, and refuses at 0.
end
