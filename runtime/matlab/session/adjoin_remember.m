function adjoin_remember(f, x, variant)
%ADJOIN_REMEMBER Note for ADJOIN_REPEAT that VARIANT has given the gradient of F at X.
%   That is only for Octave, whose calls are slow, and for an array, which its type and size describe.
global adjoin_session
if adjoin_is_octave() && ~variant.has_private_state && isfloat(x)
  place = find(strcmp(adjoin_session.keys, variant.key), 1);
  if place
    adjoin_session.gradient = {f, x, ['scalar', typeinfo(x), variant.place], place, variant, ...
                               adjoin_session.paths(variant.watched), NaN, adjoin_session.scope, ...
                               adjoin_describe({f}, '0', 0)};
  end
end
end
