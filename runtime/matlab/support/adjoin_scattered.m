function a = adjoin_scattered(a, w, varargin)
%ADJOIN_SCATTERED A with W added to A(SUB1, ...), once for each repetition, where W may be an ADJOIN_OUTER.
%   An assignment would not do, since a plain array cannot take an object, and Octave 7 fails to assign into
%   a sparse matrix along a falling range.
if nargin ~= 4 || ~issparse(a)
  [subs, sums] = adjoin_gather(a, full(w), varargin{:});
  a(subs{:}) = sums;
  return
end
at = varargin;
for k = 1:2
  if ischar(at{k})
    at{k} = 1:size(w, k);
  elseif islogical(at{k})
    at{k} = find(at{k});
  end
end
[i, j] = deal(double(at{1}(:)), double(at{2}(:)));
[m, n] = size(a);
if isobject(w)
  a = a + placed(w, i, j, m, n);
else
  a = a + sparse(i, 1:numel(i), 1, m, numel(i)) * w * sparse(1:numel(j), j, 1, numel(j), n);
end
end
