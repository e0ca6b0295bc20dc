function numbers = adjoin_wide_numbers(d)
%ADJOIN_WIDE_NUMBERS The linear indices of the array whose wide derivative is D, in its shape.
extents = size(d);
numbers = reshape(1:numel(d) / extents(1), [extents(2:end), 1]);
end
