function cases = collections()
%COLLECTIONS Cases for cells, structures, the functions that apply a function, and lists of values.
v = [0.7, -1.3, 2.1];
A = [0.4, -1.2, 2.3; 0.9, 0.3, -0.7];
s = struct('b', v, 'a', 1.5);
cases = {
  {'subsasgn', @(s, v) {subsasgn(s, substruct('.', 'b', '()', {2}), v(1) ^ 2), ...
                        subsasgn(v, substruct('()', {5}), s.a)}, {s, v}}
  {'cellslices common_size', @(A, p) [cellslices(A, [1, 2], [2, 3], 2), {equalised(A, p)}], {A, 1.3}}
  {'bsxfun', @(v, A) {bsxfun(@times, A, v), bsxfun(@max, v.', v + 0.1), bsxfun(@(a, b) a * b, A, v), ...
                      A(bsxfun(@(a, b) a > b, A, v))}, {v, A}}
  {'arrayfun', @(v, p) {arrayfun(@(t) p * sin(t), v), arrayfun(@(a, b) a * b, v, 1:3), ...
                        arrayfun(@(k) v(1:k), 1:3, 'UniformOutput', false), v(arrayfun(@(t) t > 0, v))}, ...
   {v, 1.3}, 'hessian', true}
  {'arrayfun', @(v) arrayfun(@(t) deal(t ^ 2, sin(t), t), v), {v}, 'nargout', 3}
  {'cellfun', @(c) {cellfun(@(x) sum(x(:) .^ 2), c), cellfun(@times, c, c, 'un', 0), cellfun('length', c), ...
                    c(~cellfun(@isempty, c)), cellfun('sin', c, 'UniformOutput', false)}, {{v, A, []}}}
  {'cellfun', @(c) cellfun(@max, c, 'UniformOutput', false), {{v, A}}, 'nargout', 2}
  {'structfun', @(s) {structfun(@sum, s), structfun(@(x) x .^ 2, s, 'UniformOutput', false)}, {s}}
  {'num2cell mat2cell cell2mat', ...
   @(v, A) {num2cell(A), num2cell(A, 1), mat2cell(A, [1, 1], [2, 1]), ...
            cell2mat({A, A(:, 1); v, v(1)}) .^ 2}, {v, A}, 'hessian', true}
  {'struct', @(v) {struct('a', v, 'b', {{v}}), struct('a', num2cell(v), 'b', v, 'c', {2})}, {v}}
  {'struct2cell cell2struct rmfield orderfields', ...
   @(s) {struct2cell(s), cell2struct({s.a, 1; s.b, s.a}, {'p', 'q'}, 2), rmfield(s, 'b'), orderfields(s)}, ...
         {s}}
  {'getfield setfield subsref', ...
   @(s) {getfield(s, 'b', {2}), setfield(s, 'a', s.b), setfield(s, 'b', {2}, s.a), ...
         setfield(s, 'c', 'd', s.a), subsref(s, substruct('.', 'b', '()', {[1, 1, 3]}))}, {s}, 'hessian', ...
         true}
  {'deal feval', @passed_on, {v}, 'hessian', true}
  {'deal', @lists, {v}, 'hessian', true}
  {'horzcat', @edited, {v}, 'hessian', true}
};
end

function y = passed_on(v)
[a, b] = deal(v .^ 2);
[c, d] = deal(v(1), sin(v));
[e, k] = feval(@max, v);
y = [a, b * c, d, e * k, feval('cos', v), feval(@(t) t * c, v)];
end

function y = lists(v)
n = nnz(v);
s = struct('a', num2cell(v));
[s.b] = deal(v(1) * v(2));
c = cell(1, n);
[c{1:n}] = s.a;
d = cell(1, n - 1);
[d{:}] = max(v .^ 3);
y = [[s.a] .* [s.b], vertcat(c{:}).' .^ 2, d{:}];
end

function y = edited(v)
c = num2cell(v);
c([4, 5, 4]) = {v, v .^ 2, v .^ 3};
c(1:2) = {v(1) * v};
c(3) = [];
v(v < 0) = [];
y = [c{:}, v] .^ 2;
end

function y = equalised(A, p)
[~, A, p] = common_size(A, p);
y = A .* p(end:-1:1, :);
end
