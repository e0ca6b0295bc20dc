function variant = adjoin_compile(head, mode, values, roles, dependents, extra, public)
%ADJOIN_COMPILE Make a variant, and cache it under HEAD and the description of VALUES.
%   EXTRA is a structure of further members of the request's "variant". PUBLIC is its "public", or [].
global adjoin_session
family = [head, adjoin_describe(values, roles, 2)];
relatives = sum(strcmp(adjoin_session.families, family));
level = (relatives >= 8) + (relatives >= 16);
description = adjoin_describe(values, roles, level);
if any(cellfun('prodofsize', values) > 1e4)
  keep_memory_warm();
end

folder = adjoin_folder();
[~, suffix] = fileparts(tempname());
extra.name = ['adjoin_v', regexprep(suffix(max(1, end - 23):end), '\W', '_')];
extra.folder = folder;
extra.varied = char('0' + (roles == '1' | roles == 'c'));
extra.dependents = dependents;
jobs = adjoin_json(extra);
jobs = ['"variant":', jobs(1:end - 1), ',"arguments":', mended(['[', description, ']']), '}'];
if ~isempty(public) && relatives == 0
  jobs = [jobs, ',"public":', adjoin_json(public)];
end
[reply, commands] = adjoin_request(mode, jobs);
file = [folder, '/', extra.name, '.m'];
watched = adjoin_watch(reply.sources, commands);
if ~isfile(file)
  error('adjoin:refused', '%s', strjoin(reply.errors, newline()));
end
for text = reply.warnings
  warning('adjoin:source', '%s', text{1});
end

variant = struct('forward', [], 'backward', [], 'file', file, 'key', [head, description], ...
                 'place', [pwd(), path()], 'watched', watched, ...
                 'versions', adjoin_session.versions(watched), 'has_private_state', reply.private_state, ...
                 'is_imaginary', reply.imaginary, 'level', level, 'scope', adjoin_session.scope, ...
                 'is_wide', strncmp(mode, 'wide_', 5), 'largest', reply.largest, ...
                 'is_complex', reply.imaginary || ~isempty(strfind(description, '"real":0')));
if ~adjoin_is_octave()
  rehash();
end
if strcmp(mode, 'reverse')
  [variant.forward, variant.backward] = feval(extra.name);
else
  variant.forward = feval(extra.name);
end
adjoin_session.keys{end + 1} = variant.key;
adjoin_session.families{end + 1} = family;
adjoin_session.variants{end + 1} = variant;
adjoin_session.detours(end + 1) = 0;
adjoin_session.checked(end + 1) = adjoin_session.epoch;
end

function text = mended(description)
% Turns what adjoin_describe writes into JSON.
ends = [0, find(description == 1), numel(description) + 1];
pieces = cell(1, numel(ends) - 1);
for k = 1:numel(pieces)
  pieces{k} = description(ends(k) + 1:ends(k + 1) - 1);
end
pieces(1:2:end) = regexprep(pieces(1:2:end), {',([\]}])', '("real"|"full"):0', '("real"|"full"):1'}, ...
                            {'$1', '$1:false', '$1:true'});
pieces(2:2:end) = cellfun(@adjoin_json, pieces(2:2:end), 'UniformOutput', false);
text = [pieces{:}];
end

function keep_memory_warm()
% A sweep holds several arrays at once. glibc returns them to the system after each call, and then faults
% their pages in again, unless it has once freed a block that large; it takes notice of up to 32 MiB.
persistent is_warm
if isempty(is_warm) && adjoin_is_octave()
  is_warm = ~isempty(zeros(4100000, 1));
end
end
