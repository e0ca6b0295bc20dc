function adjoin_drop_shortcuts()
%ADJOIN_DROP_SHORTCUTS Forget all shortcuts. They rely on this whenever a source changes or a variant goes.
global adjoin_session adjoin_latest
adjoin_latest = {};
adjoin_session.shortcuts = cell(1, 0);
adjoin_session.shortcut_keys = cell(1, 0);
adjoin_session.detours = zeros(size(adjoin_session.checked));
end
