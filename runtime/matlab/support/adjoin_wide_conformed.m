function derivatives = adjoin_wide_conformed(derivatives, values, count)
%ADJOIN_WIDE_CONFORMED Wide derivatives for a cell of VALUES, from a user's with the direction first.
column = adjoin_flatten(adjoin_wide_stacked(derivatives, count), values, count);
derivatives = adjoin_unflatten(column, values, 0, count);
end
