function output = adjoin_flags(flags)
%ADJOIN_FLAGS Act on option 'flags', and give the output folder of '-p DIR', or ''.
%   The folder of '-I DIR' goes at the end of the path, since generated code calls the passive functions in
%   it. Other flags only tune ADiMat. A folder with spaces goes in quotes.
if ~ischar(flags)
  error('adjoin:options', 'option ''flags'' is a %s\nhelp: give a text, such as ''-I lib -p out''', ...
        class(flags));
end
output = '';
words = regexp(flags, '("[^"]*"|''[^'']*''|\S)+', 'match');
for k = find(strncmp(words, '-I', 2) | strncmp(words, '-p', 2))
  folder = words{k}(3:end);
  if isempty(folder) && k == numel(words)
    error('adjoin:options', 'the flag %s lacks its folder\nhelp: write ''%s DIR''', words{k}, words{k});
  elseif isempty(folder)
    folder = words{k + 1};
  end
  if numel(folder) > 2 && any(folder(1) == '"''') && folder(end) == folder(1)
    folder = folder(2:end - 1);
  end
  if folder(1) ~= '/'
    folder = [pwd(), '/', folder];
  end
  if words{k}(2) == 'p'
    output = folder;
  elseif ~isfolder(folder)
    error('adjoin:options', 'the source folder %s does not exist\nhelp: correct -I in option ''flags''', ...
          folder);
  elseif isempty(strfind([path(), pathsep()], [folder, pathsep()]))
    addpath(folder, '-end');
  end
end
end
