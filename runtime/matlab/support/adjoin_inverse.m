function [Y, is_regular] = adjoin_inverse(A)
%ADJOIN_INVERSE The inverse of A without a warning, and whether A is far from singular.
persistent is_octave
if isempty(is_octave)
  is_octave = exist('OCTAVE_VERSION', 'builtin') > 0;
end
if is_octave && ~isempty(A)
  [Y, reciprocal] = inv(A);
else
  reciprocal = rcond(A);
  Y = A;
  if ~(reciprocal < eps(class(A)))
    Y = inv(A);
  end
end
is_regular = reciprocal > eps(class(A)) ^ 0.4;
end
