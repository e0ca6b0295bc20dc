function [T, results] = adjoin_taylor(job, mode, S, orders)
%ADJOIN_TAYLOR Taylor coefficients along each column of S, with a page for each of ORDERS.
directions = repmat(permute(full(S), [1, 3, 2]), 1, max(orders));
[T, results] = adjoin_nested(job, mode, directions, false);
T = permute(T(:, orders, :) ./ factorial(orders), [1, 3, 2]);
end
