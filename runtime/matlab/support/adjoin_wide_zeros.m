function z = adjoin_wide_zeros(v, count)
%ADJOIN_WIDE_ZEROS The zero derivative of V in COUNT directions.
%   A wide derivative of an array has the size [COUNT, size(V)]. That of a sparse one may instead be an
%   adjoin_directions object. A container's holds those of its parts, where [] may stand for that of [].
if isnumeric(v) && ~issparse(v)
  z = zeros([count, size(v)]);
elseif iscell(v) || isstruct(v) || ~(isnumeric(v) || islogical(v) || ischar(v))
  z = adjoin_leafwise(@(plain) of_part(plain, count), adjoin_zeros(v));
else
  z = repeated(adjoin_zeros(v), count);
end
end

function z = of_part(z, count)
if isnumeric(z) && (any(size(z)) || ~ismatrix(z))
  z = repeated(z, count);
end
end

function z = repeated(plain, count)
if issparse(plain)
  each = {plain};
  z = adjoin_directions(each(ones(1, count)));
else
  z = zeros([count, size(plain)]);
end
end
