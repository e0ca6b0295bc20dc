function adjoin_value = adjoin_global(adjoin_name, adjoin_value)
%ADJOIN_GLOBAL The value of the global variable of this name. Given a value too, it sets that first.
eval(['global ', adjoin_name]);
if nargin == 2
  eval([adjoin_name, ' = adjoin_value;']);
end
adjoin_value = eval(adjoin_name);
end
