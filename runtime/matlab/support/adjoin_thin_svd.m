function [U, S, V] = adjoin_thin_svd(A)
%ADJOIN_THIN_SVD svd(A, 'econ') by the quickest driver, for callers to whom the vectors' signs mean nothing.
if numel(A) > 900 && exist('OCTAVE_VERSION', 'builtin')
  svd_driver('gesdd', 'local');
end
[U, S, V] = svd(A, 'econ');
end
