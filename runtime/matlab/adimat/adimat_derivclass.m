function name = adimat_derivclass(name)
% ADIMAT_DERIVCLASS  Choose how scripts hold derivatives.
%   adimat_derivclass(NAME) sets the layout that createFullGradients, admJacFor and their like use:
%
%     'vector_directderivs'                arrays of size [ndd, size(v)], for d_f
%     'scalar_directderivs'                plain arrays for one direction, for g_f and a_f
%     'opt_derivclass' or 'arrderivclass'  adjoin_directions objects, for g_f and a_f (the default)
%
%   NAME = adimat_derivclass() is the current choice. The drivers need none.
global adjoin_layout
if nargin == 0
  name = adjoin_layout;
  if isempty(name)
    name = 'opt_derivclass';
  end
elseif ischar(name) && ~isempty(regexp(name, '^(vector|scalar)_directderivs$|derivclass', 'once'))
  adjoin_layout = name;
else
  error('adjoin:layout', ['adimat_derivclass: unknown layout\n' ...
        'help: give ''vector_directderivs'', ''scalar_directderivs'' or ''opt_derivclass''']);
end
end
