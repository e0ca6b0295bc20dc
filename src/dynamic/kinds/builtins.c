#include "dynamic/kinds/builtins.h"

enum { EXACT = KEEPS_REAL | KEEPS_WHOLE, COUNTS = IS_FLAT | GIVES_REAL | GIVES_WHOLE };

static const Builtin builtins[] = {
    {"plus minus times uminus uplus conj mod rem", shape_of_elementwise, CLASS_FLOAT, EXACT},
    {"rdivide ldivide exp expm1 sin cos tan atan sinh cosh tanh asinh erf erfc erfcx erfinv erfcinv gamma "
     "gammaln "
     "lgamma cbrt nthroot sind cosd tand atand sec csc cot sech csch coth acot deg2rad rad2deg pow2 beta "
     "betaln sinc "
     "sinpi cospi realsqrt reallog realpow",
     shape_of_elementwise, CLASS_FLOAT, KEEPS_REAL},
    {"power sqrt log log2 log10 log1p asin acos acosh atanh complex expint", shape_of_elementwise,
     CLASS_FLOAT},
    {"abs real imag", shape_of_elementwise, CLASS_FLOAT, GIVES_REAL | KEEPS_WHOLE},
    {"angle arg hypot atan2 atan2d", shape_of_elementwise, CLASS_FLOAT, GIVES_REAL},
    {"sign adjoin_signs", shape_of_first, CLASS_FLOAT, KEEPS_REAL},
    {"floor ceil fix", shape_of_first, CLASS_FLOAT, IS_FLAT | KEEPS_REAL | GIVES_WHOLE},
    {"round nextpow2 factorial", shape_of_first, CLASS_FLOAT, IS_FLAT | KEEPS_REAL},
    {"bitand bitor bitxor bitshift idivide gcd lcm", shape_of_elementwise, CLASS_FLOAT, COUNTS},
    {"eq ne lt le gt ge and or xor not isnan isinf isfinite isna logical signbit", shape_of_elementwise,
     CLASS_LOGICAL, IS_FLAT},
    {"int8 int16 int32 int64 uint8 uint16 uint32 uint64", shape_of_first, CLASS_INTEGER, COUNTS},
    {"double single full", shape_of_first, CLASS_FLOAT, EXACT},

    {"isempty isscalar isvector isrow iscolumn ismatrix issquare isnumeric isfloat isinteger islogical "
     "isbool "
     "ischar isstring iscell isstruct isobject issparse isa is_function_handle iscellstr size_equal "
     "adjoin_is_callable",
     shape_of_scalar, CLASS_LOGICAL, IS_FLAT | IS_QUERY},
    {"isreal iscomplex", shape_of_scalar, CLASS_LOGICAL, IS_FLAT | IS_QUERY},
    {"numel length ndims rows columns numfields adjoin_leading", shape_of_scalar, CLASS_FLOAT,
     IS_QUERY | COUNTS},
    {"size", shape_of_row, CLASS_FLOAT, IS_QUERY | COUNTS},
    {"class func2str", NULL, CLASS_TEXT, IS_FLAT | IS_QUERY},
    {"fieldnames isfield adjoin_spreader adjoin_zeros adjoin_zeros_at a_zeros a_zeros1 d_zeros", NULL,
     CLASS_ANY, IS_FLAT},
    {"isequal isequaln issorted issymmetric ishermitian isdiag istril istriu isdefinite adjoin_is_finite "
     "adjoin_matches",
     shape_of_scalar, CLASS_LOGICAL, IS_FLAT},
    {"strcmp strcmpi strncmp strncmpi", NULL, CLASS_LOGICAL, IS_FLAT},
    {"nnz rank nzmax", shape_of_scalar, CLASS_FLOAT, COUNTS},
    {"any all", shape_of_reduced, CLASS_LOGICAL, IS_FLAT},
    {"find", shape_of_found, CLASS_FLOAT},
    {"sub2ind ind2sub lookup histc histcounts discretize spones", NULL, CLASS_FLOAT, COUNTS | MAY_BE_SPARSE},
    {"ismember delaunay convhull inpolygon dsearchn tsearch symrcm symamd colamd amd etree", NULL,
     CLASS_ARRAY, IS_FLAT | MAY_BE_SPARSE},
    {"sprintf num2str mat2str int2str char lower upper strtrim", NULL, CLASS_ANY, IS_FLAT | TAKES_ANY_NUMBER},
    {"tolower toupper strsplit strjoin strtok strrep regexp regexprep strfind validatestring isindex "
     "isspace isvarname isprime",
     NULL, CLASS_ANY, IS_FLAT},
    {"eps realmin realmax flintmax intmax intmin", NULL, CLASS_ARRAY, IS_FLAT | GIVES_REAL},

    {"zeros ones eye", shape_of_filled, CLASS_FLOAT, COUNTS},
    {"nan NaN inf Inf NA pi", shape_of_filled, CLASS_FLOAT, IS_FLAT | GIVES_REAL},
    {"i j I J", shape_of_filled, CLASS_FLOAT, IS_FLAT},
    {"true false", shape_of_filled, CLASS_LOGICAL, IS_FLAT},
    {"cell", shape_of_filled, CLASS_CELL, IS_FLAT},
    {"speye", shape_of_filled, CLASS_FLOAT, COUNTS | MAY_BE_SPARSE},
    {"spalloc", shape_of_matrix, CLASS_FLOAT, COUNTS | MAY_BE_SPARSE},
    {"rand randn", shape_of_filled, CLASS_FLOAT, IS_FLAT | GIVES_REAL | HAS_EFFECTS},
    {"randi randperm", NULL, CLASS_FLOAT, COUNTS | HAS_EFFECTS},
    {"colon", shape_of_row, CLASS_FLOAT, EXACT},
    {"linspace", shape_of_spaced, CLASS_FLOAT, KEEPS_REAL},

    {"horzcat vertcat cat struct deal blkdiag", NULL, CLASS_ANY, TAKES_ANY_NUMBER},
    {"reshape", shape_of_reshaped, CLASS_ANY, KEEPS_CLASS},
    {"repmat", shape_of_tiled, CLASS_ANY, KEEPS_CLASS},
    {"permute", shape_of_permuted, CLASS_ANY, KEEPS_CLASS},
    {"squeeze", shape_of_squeezed, CLASS_ANY, KEEPS_CLASS},
    {"transpose ctranspose", shape_of_transposed, CLASS_ANY, KEEPS_CLASS},
    {"flip fliplr flipud circshift fftshift ifftshift sort tril triu adjoin_frozen", shape_of_first,
     CLASS_ANY, KEEPS_CLASS},
    {"diag", shape_of_diagonal, CLASS_FLOAT, EXACT},
    {"sparse", shape_of_sparse, CLASS_FLOAT, KEEPS_REAL | MAY_BE_SPARSE},

    {"sum prod", shape_of_reduced, CLASS_FLOAT, EXACT},
    {"sumsq", shape_of_reduced, CLASS_FLOAT, KEEPS_REAL},
    {"mean median", shape_of_averaged, CLASS_FLOAT, KEEPS_REAL},
    {"var std", shape_of_deviation, CLASS_FLOAT, GIVES_REAL},
    {"max min", shape_of_extreme, CLASS_FLOAT, EXACT},
    {"cumsum cumprod cummax cummin", shape_of_first, CLASS_FLOAT, EXACT},
    {"diff", shape_of_differences, CLASS_FLOAT, EXACT},
    {"dot", shape_of_dot, CLASS_FLOAT, EXACT},
    {"norm cond rcond", shape_of_scalar, CLASS_FLOAT, GIVES_REAL},
    {"adjoin_masked_sum", shape_of_scalar, CLASS_FLOAT},
    {"det trace", shape_of_scalar, CLASS_FLOAT, KEEPS_REAL},
    {"mtimes", shape_of_product, CLASS_FLOAT, EXACT},
    {"mldivide", shape_of_left_division, CLASS_FLOAT, KEEPS_REAL},
    {"mrdivide", shape_of_right_division, CLASS_FLOAT, KEEPS_REAL},
    {"mpower", shape_of_elementwise, CLASS_FLOAT},
    {"kron", shape_of_kronecker, CLASS_FLOAT, EXACT},
    {"inv chol expm", shape_of_first, CLASS_FLOAT, KEEPS_REAL},
    {"sqrtm logm", shape_of_first, CLASS_FLOAT},
    {"pinv", shape_of_transposed, CLASS_FLOAT, KEEPS_REAL},
    {"fft ifft", shape_of_transform, CLASS_FLOAT},
    {"eig roots adjoin_spectrum adjoin_logarithm_by_roots", NULL, CLASS_FLOAT},
    {"svd lu qr conv conv2 convn cross toeplitz hankel meshgrid ndgrid trapz cumtrapz polyfit", NULL,
     CLASS_FLOAT, KEEPS_REAL},
    {"accumarray", NULL, CLASS_FLOAT, KEEPS_REAL | MAY_BE_SPARSE},
    {"polyval", shape_of_second, CLASS_FLOAT, KEEPS_REAL},
    {"filter movsum movprod movmax movmin movmean movmedian movvar movstd movmad", NULL, CLASS_FLOAT,
     KEEPS_REAL},

    {"error print_usage rethrow throw adjoin_refuse", NULL, CLASS_ANY,
     IS_FLAT | HAS_EFFECTS | NEVER_RETURNS | TAKES_ANY_NUMBER},
    {"disp display fprintf printf puts fputs fdisp fwrite warning assert validateattributes tic toc clock "
     "cputime "
     "plot semilogx semilogy loglog plot3 surf mesh contour imagesc figure subplot title drawnow waitbar "
     "adjoin_variant adjoin_mesh adjoin_nodes adjoin_root_jacobian",
     NULL, CLASS_ANY, IS_FLAT | HAS_EFFECTS | TAKES_ANY_NUMBER},

    {"adjoin_expand adjoin_reduce", shape_of_last, CLASS_FLOAT},
    {"adjoin_mask adjoin_undefined", shape_of_elementwise, CLASS_FLOAT},
    {"adjoin_add adjoin_crop adjoin_conform adjoin_gather adjoin_stored adjoin_piece adjoin_captured "
     "adjoin_fields "
     "adjoin_transposed adjoin_unboxed adjoin_or_zeros adjoin_plain",
     NULL, CLASS_ANY},
    {"adjoin_sums adjoin_written adjoin_distributed adjoin_pieces adjoin_catenated adjoin_blocks cell2mat "
     "struct2cell cell2struct rmfield orderfields cast merge ifelse sortrows unique nonzeros num2cell "
     "mat2cell",
     NULL, CLASS_ANY},
    {"ipermute shiftdim rot90 repelem vec resize", NULL, CLASS_ANY, KEEPS_CLASS},
    {"adjoin_untiled adjoin_factor adjoin_outer_product adjoin_scattered adjoin_spread adjoin_kron_factor "
     "spdiags",
     NULL, CLASS_FLOAT, MAY_BE_SPARSE},
    {"adjoin_offsets adjoin_linear_index adjoin_window_positions adjoin_ties", NULL, CLASS_FLOAT, COUNTS},
    {"secd cscd cotd acoth acsch acotd erfi dawson sinint "
     "adjoin_gamma_density adjoin_gamma_shape_slope adjoin_beta_density adjoin_amplitude",
     shape_of_elementwise, CLASS_FLOAT, KEEPS_REAL},
    {"asec acsc asech asind acosd asecd acscd cosint", shape_of_elementwise, CLASS_FLOAT},
    {"besselj bessely besseli besselk besselh airy fft2 ifft2 fftn ifftn adjoin_along adjoin_logarithm_slope "
     "poly",
     NULL, CLASS_FLOAT},
    {"gammainc gammaincinv betainc betaincinv "
     "psi ellipke ellipj hess sylvester deconv filter2 vecnorm cov interp1 interp2 adjoin_thin_svd "
     "adjoin_window adjoin_correlated adjoin_signals adjoin_lagged adjoin_moments adjoin_tridiagonal "
     "adjoin_beta_shape_slopes adjoin_hermite adjoin_cubic adjoin_filtered_back "
     "adjoin_hermite_pieces adjoin_paired adjoin_rows adjoin_lu_tangent adjoin_lu_adjoint",
     NULL, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_digamma adjoin_cofactors adjoin_cholesky_tangent adjoin_cholesky_adjoint adjoin_flipped unwrap",
     shape_of_first, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_horner adjoin_spline_slopes adjoin_pchip_slopes", shape_of_second, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_exponent_scales", NULL, CLASS_FLOAT, IS_FLAT | GIVES_REAL},
    {"adjoin_is_first_order", shape_of_scalar, CLASS_LOGICAL},
    {"adjoin_used_columns", NULL, CLASS_LOGICAL, IS_FLAT},
    {"adjoin_interval", shape_of_second, CLASS_FLOAT, COUNTS},
    {"containers.Map inputParser griddedInterpolant inline", NULL, CLASS_OBJECT,
     HAS_EFFECTS | TAKES_ANY_NUMBER},
};

const Builtin *find_builtin(const char *name)
{
    Map *cache = map_cache(builtins);
    Map *by_name = map_get(cache, builtins);
    if (!by_name) {
        map_put(cache, builtins, by_name = map_new_by_text());
        for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
            for (char **word =
                     arena_adopt(g_strsplit(builtins[i].names, " ", -1), (GDestroyNotify)g_strfreev);
                 *word; word++)
                map_put(by_name, *word, &builtins[i]);
    }
    return map_get(by_name, name);
}

bool builtin_has(const char *name, unsigned traits)
{
    const Builtin *builtin = find_builtin(name);
    return builtin && (builtin->traits & traits);
}
