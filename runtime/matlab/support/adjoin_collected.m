function cells = adjoin_collected(count, f, args)
%ADJOIN_COLLECTED A row of cells with COUNT results of F(ARGS{:}).
cells = cell(1, count);
[cells{:}] = f(args{:});
end
