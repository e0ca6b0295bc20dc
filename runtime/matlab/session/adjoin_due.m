function place = adjoin_due(variant)
%ADJOIN_DUE Count a call that reached VARIANT the long way. If it is time for a shortcut, give its place.
%   Otherwise PLACE is []. The intervals double, so calls that never repeat spend little on shortcuts.
%   Those are only for Octave, where each call of a built-in function is slow.
global adjoin_session
place = [];
if adjoin_is_octave() && isfield(variant, 'key') && ~variant.has_private_state
  k = find(strcmp(adjoin_session.keys, variant.key), 1);
  if k
    count = adjoin_session.detours(k) + 1;
    adjoin_session.detours(k) = count;
    if count > 1 && bitand(count, count - 1) == 0 && ...
        all(adjoin_session.versions(variant.watched) == variant.versions)
      place = k;
    end
  end
end
end
