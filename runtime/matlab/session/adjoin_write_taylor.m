function reply = adjoin_write_taylor(public)
%ADJOIN_WRITE_TAYLOR Write t_f.m, which only calls ADJOIN_ENTRY. The argument and result are a request's.
%   The compiler writes d_f.m to the session's folder, which settles the job; that file is then adapted.
asked = public;
asked.folder = tempname(adjoin_folder());
mkdir(asked.folder);
if ~isfield(public, 'function_prefix')
  asked.function_prefix = 't_';
end
if ~isfield(public, 'variable_prefix')
  asked.variable_prefix = 't_';
end
reply = adjoin_request('vector', ['"public":', adjoin_json(asked)]);
if ~reply.succeeded
  return
end
text = strrep(adjoin_read(reply.public), 'adjoin_entry(''vector''', 'adjoin_entry(''taylor''');
if ~isfield(public, 'folder')
  public.folder = fileparts(source_of(public.function));
end
reply.public = [public.folder, regexp(reply.public, '/[^/]*$', 'match', 'once')];
stream = -1;
if ~isfile(reply.public) || adjoin_is_generated(reply.public)
  stream = fopen(reply.public, 'w');
end
if stream < 0
  reply.succeeded = false;
  reply.errors{end + 1} = sprintf(['cannot write %s: it is read-only, or your own\n', ...
                                   'help: choose a folder with the flag -p DIR'], reply.public);
  reply.public = '';
else
  fwrite(stream, text);
  fclose(stream);
end
end

function file = source_of(varargin)
file = which(varargin{1});
end
