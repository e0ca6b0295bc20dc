function results = adjoin_chosen(wanted, count, f, args)
%ADJOIN_CHOSEN The cell of the WANTED ones among COUNT results of F(ARGS{:}).
results = cell(1, count);
[results{:}] = f(args{:});
results = results(wanted);
end
