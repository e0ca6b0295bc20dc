function folder = adjoin_folder()
%ADJOIN_FOLDER The private folder for this session's variants. It is on the path, and is removed at exit.
persistent made cleanup
if isempty(made) || ~exist(made, 'dir')
  mlock();
  made = tempname();
  if adjoin_is_octave()
    mask = umask(77);
    [is_made, reason] = mkdir(made);
    umask(mask);
    made = make_absolute_filename(made);
  else
    [is_made, reason] = mkdir(made);
    is_made = is_made && system(['chmod 700 ', adjoin_shell_word(made)]) == 0;
  end
  if ~is_made || ~isempty(reason)
    failed = made;
    made = [];
    error('adjoin:folder', ...
          'cannot make the folder %s: %s\nhelp: set TMPDIR to a folder that you can write to', ...
          failed, reason);
  end
  if adjoin_is_octave()
    made = canonicalize_file_name(made);
    owner = getpid();
  else
    owner = 0;
  end
  % At exit, Octave can reach a subfunction only through its handle.
  action = @remove;
  cleanup = onCleanup(@() action(made, owner));
end
folder = made;
if isempty(strfind([path(), pathsep()], [folder, pathsep()]))
  addpath(folder, '-end');
end
end

function remove(folder, owner)
if owner
  % A forked worker leaves the folder to its parent.
  if owner ~= getpid()
    return
  end
  confirm_recursive_rmdir(false, 'local');
end
[~] = rmdir(folder, 's');
end
