function is = adjoin_is_callable(v)
%ADJOIN_IS_CALLABLE Whether parentheses after V may run code: true of handles and objects.
is = isa(v, 'function_handle') || (isobject(v) && ~isnumeric(v) && ~isa(v, 'string'));
end
