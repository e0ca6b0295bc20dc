function y = adjoin_horner(p, x)
%ADJOIN_HORNER polyval(p, x), without its checks.
if isempty(p)
  y = zeros(size(x));
elseif isscalar(p)
  y = p + zeros(size(x));
else
  y = p(1) * x + p(2);
  for k = 3:numel(p)
    y = y .* x + p(k);
  end
end
end
