function program = adjoin_compiler()
%ADJOIN_COMPILER The adjoin command that goes with this folder.
%   It is looked for in the build or installation that holds the folder, then where the Octave package
%   recorded it, then on the PATH.
here = fileparts(mfilename('fullpath'));
candidates = [{[here, '/../../../adjoin'], [here, '/../../../bin/adjoin']}, ...
              regexp(adjoin_read([here, '/compiler.txt']), '[^\n]+', 'match'), ...
              strcat(regexp(getenv('PATH'), '[^:]+', 'match'), '/adjoin')];
for candidate = candidates
  program = candidate{1};
  if isfile(program)
    return
  end
end
error('adjoin:compiler', ['cannot find the adjoin command from %s\n', ...
      'help: put it on the PATH, or use the folder that ''adjoin -matlabpath'' prints'], here);
end
