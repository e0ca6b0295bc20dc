function answer = adjoin_is_current(place)
%ADJOIN_IS_CURRENT Whether the sources and the path of the variant at this place in the cache are unchanged.
global adjoin_session
variant = adjoin_session.variants{place};
adjoin_refresh(variant.watched);
answer = all(adjoin_session.versions(variant.watched) == variant.versions) && ...
         strcmp(variant.place, [pwd, path]);
if answer
  adjoin_session.checked(place) = adjoin_session.epoch;
end
end
