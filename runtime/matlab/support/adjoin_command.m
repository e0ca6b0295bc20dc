function text = adjoin_command(name, args)
%ADJOIN_COMMAND The text of a call of NAME on the strings in the cell ARGS.
quoted = cell(1, numel(args));
for k = 1:numel(args)
  quoted{k} = ['''', strrep(char(args{k}), '''', ''''''), ''''];
end
text = [name, '(', strjoin(quoted, ', '), ');'];
end
