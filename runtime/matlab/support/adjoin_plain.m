function a = adjoin_plain(a)
%ADJOIN_PLAIN An adjoint with a full matrix for each ADJOIN_OUTER in it, through cells and structures.
if isobject(a)
  a = full(a);
elseif iscell(a)
  a = cellfun(@adjoin_plain, a, 'UniformOutput', false);
elseif isstruct(a) && ~isempty(struct2cell(a))
  a = reshape(cell2struct(adjoin_plain(struct2cell(a)), fieldnames(a), 1), size(a));
end
end
