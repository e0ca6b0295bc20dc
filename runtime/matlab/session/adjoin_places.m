function [folders, library, files] = adjoin_places()
%ADJOIN_PLACES Where functions come from.
%   [FOLDERS, LIBRARY, FILES] = ADJOIN_PLACES() gives the user's folders, the current one first; those of the
%   interpreter and of adjoin; and the user's files on the call stack, innermost first.
persistent place known
session = adjoin_folder();
if ~strcmp(place, [pwd(), path()])
  place = [pwd(), path()];
  entries = regexp(path(), pathsep(), 'split');
  entries = entries(~strcmp(entries, '.') & ~strcmp(entries, session));
  is_library = strcmp(entries, fileparts(mfilename('fullpath')));
  if adjoin_is_octave()
    for k = find(~strncmp(entries, '/', 1))
      entries{k} = make_absolute_filename(entries{k});
    end
    roots = [regexp(feval('__pathorig__'), pathsep(), 'split'), {[matlabroot(), '/share/octave']}];
  else
    roots = {matlabroot()};
  end
  for root = roots
    is_library = is_library | strcmp(entries, root{1}) | strncmp(entries, [root{1}, '/'], numel(root{1}) + 1);
  end
  known = {[{pwd()}, entries(~is_library & ~strcmp(entries, pwd()))], entries(is_library)};
end
[folders, library] = known{:};
files = {};
if nargout > 2
  stack = dbstack('-completenames');
  for file = {stack.file}
    folder = regexprep(file{1}, '(/private)?/[^/]*$', '');
    if ~isempty(folder) && ~any(strcmp(folder, [library, {session}])) && ~any(strcmp(file{1}, files))
      files{end + 1} = file{1};
    end
  end
end
end
