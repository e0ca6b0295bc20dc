function enter_new_folder(varargin)
%ENTER_NEW_FOLDER Change to a new folder, and write files there: each a name and a cell of lines.
folder = tempname(pwd);
mkdir(folder);
for k = 1:2:nargin
  file = fopen(fullfile(folder, varargin{k}), 'w');
  fprintf(file, '%s\n', varargin{k + 1}{:});
  fclose(file);
end
cd(folder);
end
