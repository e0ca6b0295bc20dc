function value = option(name, value)
% OPTION  The number of directions.
%   NDD = option('ndd') reads it, and option('ndd', NDD) sets it. It is 1 until something does.
%
%   See also d_zeros, createFullGradients.
global adjoin_ndd
if ~any(strcmpi(name, {'ndd', 'NumberOfDirectionalDerivatives'}))
  error('adjoin:option', 'option: the only option is ''ndd''');
elseif nargin > 1
  adjoin_ndd = value;
elseif isempty(adjoin_ndd)
  value = 1;
else
  value = adjoin_ndd;
end
end
