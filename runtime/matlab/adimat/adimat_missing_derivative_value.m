function value = adimat_missing_derivative_value()
% ADIMAT_MISSING_DERIVATIVE_VALUE  What stands for a derivative that does not exist, such as sqrt's at 0.
%   It is 0, unless setpref('adimat', 'missing_derivative_value', TEXT) has chosen 'NaN' or, in Octave, 'NA'.
value = 0;
if ~ispref('adimat', 'missing_derivative_value')
  return
end
choice = num2str(getpref('adimat', 'missing_derivative_value'));
if strcmp(choice, 'NA') && exist('OCTAVE_VERSION', 'builtin')
  value = NA;
elseif any(strcmpi(choice, {'NaN', 'NA'}))
  value = NaN;
elseif ~strcmp(choice, '0')
  error('adjoin:preference', ['the preference missing_derivative_value is ''%s''\n' ...
        'help: set it to ''0'', ''NaN'' or ''NA'''], choice);
end
end
