function values = adjoin_captured(h)
%ADJOIN_CAPTURED The structure of the variables that a function handle captures.
about = functions(h);
values = struct();
if isfield(about, 'workspace') && ~isempty(about.workspace)
  values = about.workspace{1};
end
end
