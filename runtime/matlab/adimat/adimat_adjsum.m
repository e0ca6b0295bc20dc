function total = adimat_adjsum(a, b)
% ADIMAT_ADJSUM  The sum of two adjoints.
%   C = adimat_adjsum(A, B) adds through cells and structures. An empty operand counts as zero.
%
%   See also a_zeros.
if isempty(a)
  total = b;
elseif isempty(b)
  total = a;
elseif iscell(a) || isstruct(a)
  total = adjoin_leafwise(@adimat_adjsum, a, b);
else
  total = a + b;
end
end
