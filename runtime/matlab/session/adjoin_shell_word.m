function word = adjoin_shell_word(text)
%ADJOIN_SHELL_WORD Quote a text as one word for the shell.
word = ['''', strrep(text, '''', '''\'''''), ''''];
end
