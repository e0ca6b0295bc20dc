function post_install(description)
%POST_INSTALL Fill the Octave package's folder. 'pkg install' calls this, in the folder that it installs from.
%   The functions lie here and not in inst, so that this folder also works on the path. Copying them now
%   leaves it unchanged, so it may be read-only.
for name = readdir('.').'
  if ~isempty(regexp(name{1}, '\.m$', 'once')) && ~strcmp(name{1}, 'post_install.m')
    adjoin_write([description.dir, '/', name{1}], adjoin_read(name{1}));
  end
end
adjoin_write([description.dir, '/compiler.txt'], [canonicalize_file_name(adjoin_compiler()), newline()]);
end
