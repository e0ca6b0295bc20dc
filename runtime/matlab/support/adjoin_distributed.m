function s = adjoin_distributed(s, name, cells)
%ADJOIN_DISTRIBUTED S after [S.(NAME)] = CELLS{:}, for use in an expression.
[s.(name)] = cells{:};
end
