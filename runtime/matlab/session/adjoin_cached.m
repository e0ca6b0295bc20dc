function variant = adjoin_cached(head, description, values, roles)
%ADJOIN_CACHED The variant for these arguments, or []. Its sources are checked once in each driver call.
global adjoin_session
k = find(strcmp(adjoin_session.keys, [head, description]), 1);
variant = [];
for level = 1:2
  if k
    break
  end
  k = find(strcmp(adjoin_session.keys, [head, adjoin_describe(values, roles, level)]), 1);
end
if k
  if adjoin_session.checked(k) == adjoin_session.epoch || adjoin_is_current(k)
    variant = adjoin_session.variants{k};
  else
    adjoin_forget(strcmp(adjoin_session.families, adjoin_session.families{k}));
  end
end
end
