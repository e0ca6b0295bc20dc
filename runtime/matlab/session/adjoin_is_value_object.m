function answer = adjoin_is_value_object(v)
%ADJOIN_IS_VALUE_OBJECT Whether V is one object of a value class, so that its properties can have derivatives.
answer = isobject(v) && ~isa(v, 'handle') && ~isa(v, 'string') && ~isa(v, 'containers.Map') && ...
         builtin('numel', v) == 1;
end
