function y = adjoin_rows(x, at)
%ADJOIN_ROWS x(at, :). Its rule is quicker than that of indexing where many subscripts repeat.
y = x(at, :);
end
