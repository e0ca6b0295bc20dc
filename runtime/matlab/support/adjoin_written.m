function v = adjoin_written(v, value, subs)
%ADJOIN_WRITTEN V after V(SUBS{:}) = VALUE, for use in an expression.
v(subs{:}) = value;
end
