function [values, V, inverse] = adjoin_spectrum(A)
%ADJOIN_SPECTRUM The eigenvalues of A, its eigenvectors in any scale, and the inverse of those.
if any(any(A ~= A'))
  [V, D] = eig(A);
  values = diag(D);
  inverse = inv(V);
  return
end
% LAPACK divides and conquers only past 25 rows, and Octave asks for that only in svd.
if size(A, 1) > 25 && exist('svd_driver', 'builtin')
  values = eig(A);
  svd_driver('gesdd', 'local');
  % The shift makes it positive definite.
  shift = values(end) - 2 * values(1);
  [V, ~, ~] = svd(A + shift * eye(size(A)));
  V = V(:, end:-1:1);
else
  [V, D] = eig(A);
  values = diag(D);
end
inverse = V';
end
