function d = adjoin_wide_selected(d, numbers)
%ADJOIN_WIDE_SELECTED The wide derivative of V(NUMBERS), shaped like NUMBERS, from D of V. Number 0 gives 0.
count = size(d, 1);
padded = [zeros(count, 1), d(:, :)];
d = reshape(padded(:, full(numbers) + 1), [count, size(numbers)]);
end
