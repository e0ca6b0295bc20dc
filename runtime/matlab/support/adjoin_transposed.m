function a = adjoin_transposed(map, like, w)
%ADJOIN_TRANSPOSED The transpose of the linear function MAP at W, found by applying it to unit vectors.
%   MAP takes a derivative of the value LIKE.
zero = adjoin_zeros(like);
a = zero;
if isfloat(like)
  for k = 1:numel(like)
    unit = zero;
    unit(k) = 1;
    a(k) = paired(map(unit), w);
    if ~isreal(like)
      a(k) = a(k) - 1i * paired(map(1i * unit), w);
    end
  end
elseif iscell(like)
  for k = 1:numel(like)
    a{k} = adjoin_transposed(@(d) map(adjoin_written(zero, {d}, {k})), like{k}, w);
  end
elseif isstruct(like)
  names = fieldnames(like);
  rebuilt = @(contents) reshape(cell2struct(contents, names, 1), size(like));
  a = rebuilt(adjoin_transposed(@(d) map(rebuilt(d)), struct2cell(like), w));
end
end

function total = paired(d, w)
total = 0;
if isnumeric(d)
  total = real(sum(d(:) .* w(:)));
elseif iscell(d)
  for k = 1:numel(d)
    total = total + paired(d{k}, w{k});
  end
elseif isstruct(d)
  total = paired(struct2cell(d), struct2cell(orderfields(w, d)));
end
end
