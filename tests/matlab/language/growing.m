function y = growing(x)
% Arrays, cells and structures that grow and are overwritten, in loops and at depth.
c = {}; s = struct(); r = [];
for k = 1:3
  c{end + 1} = x(1:k) * k;
  c{1}(k + 1, 1) = x(k) * c{end}(1);
  s.list(k) = x(k)^2;
  s.(sprintf('f%d', k)) = sum(s.list) * x(4);
  r(k).value = c{k}(1) * x(k + 1);
  r(k).inner.row = [k, x(k)];
  M(:, k) = x(1:2) * x(k);
  N(k, k) = sum(M(:));
end
for k = 1:2, d{k} = x(k) * [1 2]; d{1} = d{k} * x(3); end
r(2) = r(1); r(3).value = []; c(2) = []; c(3:4) = {x(1), x(2:3)};
[r.extra] = deal(x(4));
s = rmfield(s, 'f1');
y = [vertcat(c{:}); [r.value]'; s.f2 * s.f3; N(:); r(2).inner.row'; [r.extra]'; [d{:}]'];
end
