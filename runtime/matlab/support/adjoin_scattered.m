function a = adjoin_scattered(a, w, varargin)
%ADJOIN_SCATTERED A with W added to A(SUB1, ...), once for each repetition, where W may be an ADJOIN_OUTER.
%   An assignment would not do, since a plain array cannot take an object, and Octave 7 fails to assign into
%   a sparse matrix along a falling range.
if nargin ~= 4 || ~issparse(a)
  [subs, sums] = adjoin_gather(a, full(w), varargin{:});
  a(subs{:}) = sums;
  return
end
spreads = cell(1, 2);
for k = 1:2
  at = varargin{k};
  if ischar(at)
    at = 1:size(w, k);
  elseif islogical(at)
    at = find(at);
  end
  spreads{k} = sparse(double(at(:)), 1:numel(at), 1, size(a, k), numel(at));
end
a = a + spreads{1} * w * spreads{2}.';
end
