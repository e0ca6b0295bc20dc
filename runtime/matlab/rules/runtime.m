% The functions that generated code calls, so that it can be differentiated again. Those that have no rule
% here are flat, or are differentiated from their source.

function c = adjoin_add(a, b)
if surely(isnumeric(a) && isnumeric(b) && size_equal(a, b))
  c = a + b;
else
  c = linear(adjoin_add(fixed(a), fixed(b)), {a, b}, @(d) adjoin_add(d{1}, d{2}), ...
             @(w) {adjoin_conform(w, a), adjoin_conform(w, b)});
end
end

function g = adjoin_or_zeros(g, v)
if isempty(g) && isnumeric(g)
  g = adjoin_zeros(v);
end
end

function y = adjoin_crop(a, sz)
y = linear(a, @(d) adjoin_crop(d, sz), @(w) adjoin_crop(w, size(a)));
end

function y = adjoin_conform(a, old)
y = linear(a, @(d) adjoin_conform(d, old), @(w) adjoin_conform(w, a));
end

function y = adjoin_reduce(x, sz)
y = linear(x, @(d) adjoin_reduce(d, sz), @(w) expanded(w, x));
end

function y = adjoin_expand(x, sz)
y = linear(x, @(d) adjoin_expand(d, sz), @(w) reduced(w, x));
end

function [subs, sums] = adjoin_gather(a, w, varargin)
given = fixed(varargin);
[subs, sums] = adjoin_gather(fixed(a), fixed(w), given{:});
sums = linear(sums, {a, w}, @(d) adjoin_sums(d{1}, d{2}, given{:}), ...
              @(u) feval(@(whole) {whole, reshape(whole(given{:}), size(w))}, ...
                         adjoin_written(adjoin_zeros(a), u, subs)));
end

function sums = adjoin_sums(varargin)
[~, sums] = adjoin_gather(varargin{:});
end

function y = adjoin_stored(a, sz, varargin)
y = linear(a, @(d) adjoin_stored(d, sz, varargin{:}), @(w) adjoin_written(adjoin_zeros(a), w, varargin));
end

function y = adjoin_unboxed(a, varargin)
y = linear(a, @(d) adjoin_unboxed(d, varargin{:}), @(w) adjoin_written(adjoin_zeros(a), {w}, varargin));
end

function y = adjoin_outer_product(U, V)
y = linear(adjoin_outer_product(fixed(U), fixed(V)), U, @(d) adjoin_outer_product(d, V), @(w) w * V, ...
           V, @(d) adjoin_outer_product(U, d), @(w) w.' * U);
end

function y = adjoin_kron_factor(x, other, sz, is_left)
y = adjoin_kron_factor(fixed(x), fixed(other), sz, is_left);
y = linear(y, x, @(d) adjoin_kron_factor(d, other, sz, is_left), ...
           @(w) adjoin_ordered_kron(w, other, is_left), ...
           other, @(d) adjoin_kron_factor(x, d, sz, is_left), ...
           @(w) adjoin_kron_factor(x, full(w), size(other), ~is_left));
end

function y = adjoin_scattered(a, w, varargin)
subs = fixed(varargin);
y = linear(like(adjoin_scattered(fixed(a), fixed(w), subs{:}), a), {a, w}, ...
           @(d) adjoin_scattered(d{1}, d{2}, subs{:}), @(u) {u, reshape(u(subs{:}), size(w))});
end

function y = adjoin_paired(a, i, j)
y = linear(a, @(d) adjoin_paired(d, i, j), @(w) adjoin_stored_as(sparse(i, j, w, size(a, 1), size(a, 2)), a));
end

function y = adjoin_plain(a)
y = linear(a, @(d) adjoin_plain(d), @(w) w);
end

function y = adjoin_written(v, value, subs)
y = linear(adjoin_written(fixed(v), fixed(value), fixed(subs)), {v, value}, ...
           @(d) adjoin_written(d{1}, d{2}, subs), ...
           @(w) {adjoin_conform(adjoin_written(w, adjoin_zeros(w(subs{:})), subs), v), ...
                 adjoin_conform(adjoin_stored(w, size(value), subs{:}), value)});
end

function y = adjoin_distributed(s, name, cells)
y = linear(adjoin_distributed(fixed(s), name, fixed(cells)), {s, cells}, ...
           @(d) adjoin_distributed(d{1}, name, d{2}), ...
           @(w) {adjoin_conform(adjoin_distributed(w, name, adjoin_zeros({w.(name)})), s), ...
                 reshape({w.(name)}, size(cells))});
end

function y = adjoin_piece(x, dim, sizes, k)
y = linear(x, @(d) adjoin_piece(d, dim, sizes, k), ...
           @(w) adjoin_written(adjoin_zeros(x), w, {adjoin_piece(adjoin_numbered(x), dim, sizes, k)}));
end

function y = adjoin_pieces(x, dim, operands)
y = linear(x, @(d) adjoin_pieces(d, dim, operands), @(w) adjoin_catenated(dim, w));
end

function y = adjoin_catenated(dim, cells)
y = linear(cells, @(d) adjoin_catenated(dim, d), @(w) adjoin_pieces(w, dim, cells));
end

function y = adjoin_untiled(x, sz)
y = linear(x, @(d) adjoin_untiled(d, sz), ...
           @(w) repmat(w, size(x) ./ max(1, [sz, ones(1, ndims(x) - numel(sz))])));
end

function y = adjoin_mask(p, factor)
is_kept = ~(isnan(p) & factor == 0);
y = linear(adjoin_mask(fixed(p), fixed(factor)), p, @(d) adjoin_mask(d, is_kept), @(w) w .* is_kept);
end

function total = adjoin_masked_sum(~, w, x)
total = sum(adjoin_mask(w(:) .* x(:), w(:)));
end

function y = adjoin_undefined(slope, where, warns)
y = linear(adjoin_undefined(fixed(slope), where, warns), slope, @(d) adjoin_undefined(d, where, false), ...
           @(w) reduced(adjoin_undefined(w, where, false), slope));
end

function y = adjoin_digamma(x, order)
if nargin < 2
  order = 0;
end
[x, dx] = parted(x);
y = joined(like(adjoin_digamma(x, order), x), like(adjoin_digamma(x, order + 1), x) .* dx);
end

function values = adjoin_captured(h)
values = captured(h);
end

function s = adjoin_fields(object)
s = linear(adjoin_fields(fixed(object)), object, @(d) d, @(w) w);
end

function y = adjoin_blocks(x, blocks)
y = linear(x, @(d) adjoin_blocks(d, blocks), @(w) cell2mat(w));
end
