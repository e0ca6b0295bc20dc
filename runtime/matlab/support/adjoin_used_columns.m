function used = adjoin_used_columns(A)
%ADJOIN_USED_COLUMNS The columns of a wide matrix that A \ b draws on, as a mask.
%   Octave gives the solution of least norm, so the mask is one true. MATLAB gives a basic solution.
used = true;
if ~exist('OCTAVE_VERSION', 'builtin')
  used = (A \ cos(1:size(A, 1)).').' ~= 0;
end
end
