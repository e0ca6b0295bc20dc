function is = adjoin_matches(value, choice)
%ADJOIN_MATCHES Whether a SWITCH on VALUE takes the CASE of CHOICE.
if iscell(choice)
  is = false;
  for k = 1:numel(choice)
    is = is || adjoin_matches(value, choice{k});
  end
elseif ischar(value) || ischar(choice)
  is = strcmp(value, choice) || (isempty(value) && isempty(choice));
elseif isscalar(value) && isscalar(choice)
  is = value == choice;
else
  is = (isempty(value) && isempty(choice)) || isequal(value, choice);
end
end
