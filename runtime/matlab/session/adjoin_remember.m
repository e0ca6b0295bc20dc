function adjoin_remember(key, text, kept)
%ADJOIN_REMEMBER Keep a shortcut: a function that tests whether a call is like an earlier one, and serves it.
%   KEY narrows the search. TEXT defines the function NAME, or is '' for none. KEPT is its first argument,
%   whose cells it may read as kept{N} after a line UNPACK.
global adjoin_session
if isempty(text)
  return
end
% One assignment of all the constants is quicker than a subscript for each.
names = sprintf('k%d, ', 1:numel(kept));
text = strrep(regexprep(text, 'kept\{(\d+)\}', 'k$1'), sprintf('\nUNPACK\n'), ...
              sprintf('\n[%s] = kept{:};\n', names(1:end - 2)));
name = ['adjoin_s', feval('hash', 'md5', text)];
file = [adjoin_folder(), '/', name, '.m'];
if ~isfile(file)
  adjoin_write(file, strrep(text, '= NAME(', ['= ', name, '(']));
end
% The numbers are bounded, since a miss tries all of one key, and a kept handle holds on to its captures.
is_alike = strcmp(adjoin_session.shortcut_keys, key);
stays = find(~is_alike | cumsum(is_alike) < 6, 63);
adjoin_session.shortcut_keys = [{key}, adjoin_session.shortcut_keys(stays)];
adjoin_session.shortcuts = [{{str2func(name); kept}}, adjoin_session.shortcuts(stays)];
end
