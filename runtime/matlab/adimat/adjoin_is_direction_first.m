function answer = adjoin_is_direction_first()
% ADJOIN_IS_DIRECTION_FIRST  Whether the caller's plain derivatives have size [ndd, size(v)].
%   Those of a vector rule have, and those of other rules have not, whatever a script gave adimat_derivclass.
frames = dbstack();
for k = 2:numel(frames)
  name = frames(k).name;
  if any(strcmp(name, {'adjoin_one_direction', 'adjoin_wide_rule'})) || strncmp(name, 'adimat_diff_', 12)
    answer = true;
    return
  elseif strcmp(name, 'adjoin_entry') || ...
         ~isempty(regexp(name, '^(adm(Diff|Hess|Taylor)|adimat_[ag]_)|\<d_\w+_wide$', 'once'))
    answer = false;
    return
  end
end
answer = strcmp(adimat_derivclass(), 'vector_directderivs');
end
