function a = adjoin_crop(a, sz)
%ADJOIN_CROP The leading part of an array, of size SZ: the adjoint of growth.
%   Where SZ is the larger, the array is padded as an assignment would, so this map is its own transpose.
old = size(a);
if numel(old) == 2 && numel(sz) == 2 && all(old >= sz)
  if any(old > sz)
    a = a(1:sz(1), 1:sz(2));
  end
  return
end
count = max(numel(old), numel(sz));
old(end + 1:count) = 1;
sz(end + 1:count) = 1;
subs = cell(1, count);
for k = 1:count
  subs{k} = 1:min(old(k), sz(k));
end
if all(old >= sz)
  a = a(subs{:});
  return
end
part = a(subs{:});
if iscell(a)
  a = cell(sz);
elseif issparse(a) && count == 2
  a = adjoin_scattered(sparse(sz(1), sz(2)), part, subs{:});
  return
else
  a = zeros(sz);
end
a(subs{:}) = part;
end
