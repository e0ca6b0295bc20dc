function value = adjoin_lookup(workspace, name)
%ADJOIN_LOOKUP A variable that ADJOIN_EVALUATE left in WORKSPACE, or [].
value = [];
if isfield(workspace, name)
  value = workspace.(name);
end
end
