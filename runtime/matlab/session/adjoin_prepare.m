function [variant, roles] = adjoin_prepare(job, mode)
%ADJOIN_PREPARE The variant for a driver's job, compiled if need be, and the roles of its arguments.
global adjoin_session adjoin_has_warned
if isempty(adjoin_session)
  adjoin_start();
end
values = job.values;
roles = job.roles;
description = adjoin_describe(values, roles, 0);
force = 0;
is_unchecked = false;
naming = '';
if ~job.is_plain
  options = job.options;
  is_unchecked = any(options.nochecks);
  force = sum(options.forceTransform) * ~is_unchecked;
  if ~isempty(options.flags) || ~isempty(options.parameters)
    naming = adjoin_json(adjoin_public('', {}, {}, options));
  end
end
if job.is_new
  adjoin_has_warned = false;
  adjoin_session.epoch = adjoin_session.epoch + ~is_unchecked;
  adjoin_session.scope = '';
  if strfind(description, '"source"')
    % The same text means another function where it calls another file's local functions.
    stack = dbstack(1, '-completenames');
    stack = [stack.file];
    if ~strcmp(stack, adjoin_session.stack)
      [~, ~, files] = adjoin_places();
      adjoin_session.stack = stack;
      adjoin_session.stack_scope = sprintf('%s;', files{:});
    end
    adjoin_session.scope = adjoin_session.stack_scope;
  end
end
head = [mode, roles, ' ', job.dependents, naming, adjoin_session.scope];
if force > 0
  adjoin_forget(1:numel(adjoin_session.keys) * job.is_new);
elseif is_unchecked
  adjoin_session.checked(:) = adjoin_session.epoch;
end
variant = adjoin_cached(head, description, values, roles);
if force < 0 || isempty(variant)
  [variant, roles] = obtain(job, mode, head, force < 0, is_unchecked, variant);
end
adjoin_session.is_complex = variant.is_complex;
end

function [variant, roles] = obtain(job, mode, head, needs_file, is_unchecked, variant)
roles = job.roles;
about = functions(job.values{1});
public = [];
if job.is_new && ~isempty(job.inputs) && strcmp(about.type, 'simple') && isvarname(about.function)
  public = adjoin_public(about.function, num2cell(job.inputs - 1), num2cell(find(job.dependents == '1')), ...
                         job.options);
  public.is_optional = true;
  if needs_file || is_unchecked
    [existing, file_roles] = adjoin_existing(job, mode, public, needs_file);
    if ~isempty(existing)
      variant = existing;
      roles = file_roles;
    end
    public = [];
  elseif ~is_users(about)
    public = [];
  end
end
if isempty(variant)
  variant = adjoin_compile(head, mode, job.values, roles, job.dependents, struct(), public);
end
end

function answer = is_users(about)
file = about.file;
if ~adjoin_is_octave()
  file = which(about.function);
end
answer = any(strcmp(regexprep(file, '/[^/]*$', ''), adjoin_places()));
end
