function [reply, commands] = adjoin_request(mode, jobs)
%ADJOIN_REQUEST Run the compiler.
%   [REPLY, COMMANDS] = ADJOIN_REQUEST(MODE, JOBS), where JOBS is the JSON of the members "variant" and
%   "public". The compiler reads only files, so Octave's command-line functions are written out as it misses
%   them. COMMANDS names those that it read. REPLY.errors and REPLY.warnings are cells of texts.
global adjoin_session
persistent program
if isempty(program)
  program = adjoin_compiler();
end
session = adjoin_folder();
[folders, library, scopes] = adjoin_places();
for k = numel(adjoin_session.variants):-1:1
  scopes{end + 1} = adjoin_session.variants{k}.file;
end
stem = tempname(session);
written = {};
commands = {};
cleanup = onCleanup(@() remove(stem));
while true
  request = adjoin_json(struct('mode', mode, 'octave', adjoin_is_octave(), 'library', {library}, ...
                               'folders', {[written, folders, {session}]}, 'scopes', {scopes}));
  adjoin_write([stem, '.json'], [request(1:end - 1), ',', jobs, '}']);
  [status, output] = system([adjoin_shell_word(program), ' -matlab-request ', ...
                             adjoin_shell_word([stem, '.json']), ' 2>&1']);
  start = regexp(output, '^\{', 'once', 'lineanchors');
  if status ~= 0 || isempty(start)
    failed = program;
    program = [];
    kept = [tempname(), '.json'];
    adjoin_write(kept, adjoin_read([stem, '.json']));
    error('adjoin:compiler', '%s failed with status %d: %s\nhelp: report this, with the request in %s', ...
          failed, status, strtrim(output), kept);
  end
  reply = completed(jsondecode(output(start:end)));
  % A command-line function hides a file of its name.
  names = [reply.missing, regexprep(reply.sources, '^.*/|\.m$', '')];
  is_new = false;
  for name = names(cellfun(@is_command, names))
    if ~any(strcmp(name{1}, commands))
      [~] = mkdir(stem);
      adjoin_write([stem, '/', name{1}, '.m'], feval('__get_cmdline_fcn_txt__', name{1}));
      commands{end + 1} = name{1};
      written = {stem};
      is_new = true;
    end
  end
  if ~is_new
    break
  end
end
reply.sources = reply.sources(~strncmp(reply.sources, [session, '/'], numel(session) + 1));
end

function answer = is_command(varargin)
answer = exist(varargin{1}) == 103;
end

function remove(stem)
if adjoin_is_octave()
  [~] = unlink([stem, '.json']);
  confirm_recursive_rmdir(false, 'local');
  [~] = rmdir(stem, 's');
else
  delete([stem, '.json']);
end
end

function reply = completed(given)
reply = struct('succeeded', false, 'messages', [], 'sources', {{}}, 'missing', {{}}, ...
               'private_state', false, 'imaginary', false, 'public', '', 'errors', {{}}, 'warnings', {{}});
for name = fieldnames(given).'
  if ~isempty(given.(name{1}))
    reply.(name{1}) = given.(name{1});
  end
end
reply.sources = reply.sources(:).';
reply.missing = reply.missing(:).';
if ~isempty(reply.messages)
  is_error = strcmp({reply.messages.severity}, 'error');
  reply.errors = {reply.messages(is_error).text};
  reply.warnings = {reply.messages(~is_error).text};
end
end
