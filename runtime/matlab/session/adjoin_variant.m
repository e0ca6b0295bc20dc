function [forward, backward] = adjoin_variant(mode, varied, count, globals, where, values)
%ADJOIN_VARIANT The derivative of a call that the compiler could not follow. Generated code calls this.
%   [FORWARD, BACKWARD] = ADJOIN_VARIANT(MODE, VARIED, COUNT, GLOBALS, WHERE, {H, X1, ...}) gives the tangent
%   or the sweeps of H(X1, ...) with COUNT results. VARIED has a digit for H and for each argument, GLOBALS
%   names the varied globals, and WHERE is the call's file and line.
global adjoin_session
if isempty(adjoin_session)
  adjoin_start();
end
if adjoin_session.is_complex
  varied(varied == '1') = 'c';
end
head = sprintf('%s %s %d%s;%s;%s', mode, varied, count, globals, where, adjoin_session.scope);
for k = find(strcmp(adjoin_session.shortcut_keys, head))
  shortcut = adjoin_session.shortcuts{k};
  [is_done, forward, backward] = shortcut{1}(shortcut{2}, values);
  if is_done
    return
  elseif isempty(adjoin_session.shortcuts)
    break % a source has changed
  end
end
variant = adjoin_cached(head, adjoin_describe(values, varied, 0), values, varied);
if isempty(variant)
  variant = adjoin_compile(head, mode, values, varied, repmat('1', 1, count), ...
                           struct('globals', globals, 'where', where), []);
end
place = adjoin_due(variant);
if place
  [text, kept] = shortcut_for(variant, place, values, varied);
  adjoin_remember(head, text, kept);
end
forward = variant.forward;
backward = variant.backward;
end

function [text, kept] = shortcut_for(variant, place, values, roles)
names = adjoin_numbered('x', 1:numel(values));
[guard, kept] = adjoin_guard(names, values, roles, variant.level, ...
                             {place, variant.forward, variant.backward}, '');
text = '';
if ~isempty(guard)
  text = sprintf('%s\n', 'function [is_done, forward, backward] = NAME(kept, values)', ...
                 'global adjoin_session', 'UNPACK', 'is_done = 0;', 'forward = kept{2};', ...
                 'backward = kept{3};', ['[', strjoin(names, ', '), '] = values{:};'], guard, ...
                 'is_done = adjoin_session.checked(kept{1}) == adjoin_session.epoch;', ...
                 'is_done = is_done || adjoin_is_current(kept{1});', 'end');
end
end
