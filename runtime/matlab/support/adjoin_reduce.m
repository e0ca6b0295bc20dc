function w = adjoin_reduce(w, sz)
%ADJOIN_REDUCE Sum an adjoint to size SZ, over the dimensions that implicit expansion made.
count = prod(sz);
if count == 1
  w = sum(w(:));
elseif count == 0
  w = zeros(sz);
elseif count ~= numel(w)
  sz(end + 1:ndims(w)) = 1;
  for dim = find(sz == 1)
    if size(w, dim) ~= 1
      w = sum(w, dim);
    end
  end
end
end
