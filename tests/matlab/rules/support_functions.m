function cases = support_functions()
%SUPPORT_FUNCTIONS Cases for the functions that generated code calls, which higher orders differentiate.
v = [0.7, -1.3, 2.1];
A = [0.4, -1.2, 2.3; 0.9, 0.3, -0.7];
cases = {
  {'adjoin_crop adjoin_reduce adjoin_expand adjoin_untiled adjoin_piece adjoin_stored adjoin_mask', ...
   @(v, A) {adjoin_crop(A, [1, 4]), adjoin_reduce(A, [1, 3]), adjoin_expand(v, [2, 3]), ...
            adjoin_untiled(A, [1, 3]), adjoin_piece(A, 2, {[2, 1], [2, 2]}, 2), ...
            adjoin_stored(A, [1, 3], [2, 5, 2]), adjoin_stored(A, [1, 1], ':', 2), adjoin_mask(A, v), ...
            adjoin_undefined(v, [true; false], false), adjoin_factor(A, A, true, true), ...
            adjoin_digamma(v)}, {v, A}}
  {'adjoin_gather', @gathered, {v, A}}
  {'adjoin_add adjoin_conform adjoin_or_zeros adjoin_pieces adjoin_blocks', ...
   @(v, A) {adjoin_add({v, A}, {2 * v, A}), adjoin_conform({v, A}, {1}), adjoin_or_zeros(v, v), ...
            adjoin_pieces(A, 1, {v, [], v}), adjoin_blocks(A, {v; v})}, {v, A}}
};
end

function A = gathered(v, A)
[subs, sums] = adjoin_gather(A, v, [4, 1, 4]);
A(subs{:}) = sums;
[subs, sums] = adjoin_gather(A, A .^ 2, ':', [3, 3, 1]);
A(subs{:}) = sums;
end
