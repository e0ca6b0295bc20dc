function place = adjoin_mode(mode)
%ADJOIN_MODE The place of option 'mode' among 'F', 'f', 'r' and 't'.
place = find(strcmp(mode, {'F', 'f', 'r', 't'}), 1);
if isempty(place)
  error('adjoin:options', 'option ''mode'' is unknown\nhelp: give ''F'', ''f'', ''r'' or ''t''');
end
end
