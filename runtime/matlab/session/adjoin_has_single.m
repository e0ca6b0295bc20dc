function answer = adjoin_has_single(v)
%ADJOIN_HAS_SINGLE Whether V is of single precision, or has a part that is.
if isstruct(v)
  v = struct2cell(v);
end
answer = isa(v, 'single') || (iscell(v) && any(cellfun(@adjoin_has_single, v(:))));
end
