#include "dynamic/kinds/builtins.h"

#include "dynamic/kinds/links.h"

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
    {"sign", shape_of_first, CLASS_FLOAT, KEEPS_REAL},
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
    {"eig roots", NULL, CLASS_FLOAT},
    {"svd lu qr conv conv2 convn cross toeplitz hankel meshgrid ndgrid trapz cumtrapz polyfit", NULL,
     CLASS_FLOAT, KEEPS_REAL},
    {"accumarray", NULL, CLASS_FLOAT, KEEPS_REAL | MAY_BE_SPARSE},
    {"polyval", shape_of_second, CLASS_FLOAT, KEEPS_REAL},
    {"filter", NULL, CLASS_FLOAT, KEEPS_REAL},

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
     "adjoin_transposed adjoin_or_zeros adjoin_plain",
     NULL, CLASS_ANY},
    {"adjoin_sums adjoin_written adjoin_distributed adjoin_pieces adjoin_catenated adjoin_blocks cell2mat "
     "struct2cell cell2struct rmfield orderfields cast merge ifelse sortrows unique nonzeros num2cell "
     "mat2cell",
     NULL, CLASS_ANY},
    {"ipermute shiftdim rot90 repelem vec resize", NULL, CLASS_ANY, KEEPS_CLASS},
    {"adjoin_untiled adjoin_factor adjoin_outer_product adjoin_scattered adjoin_spread adjoin_kron_factor "
     "spdiags",
     NULL, CLASS_FLOAT, MAY_BE_SPARSE},
    {"adjoin_offsets adjoin_linear_index", NULL, CLASS_FLOAT, COUNTS},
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
     "adjoin_hermite_pieces adjoin_rows adjoin_lu_tangent adjoin_lu_adjoint",
     NULL, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_digamma adjoin_cofactors adjoin_cholesky_tangent adjoin_cholesky_adjoint adjoin_flipped unwrap",
     shape_of_first, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_horner adjoin_spline_slopes adjoin_pchip_slopes", shape_of_second, CLASS_FLOAT, KEEPS_REAL},
    {"adjoin_exponent_scales", NULL, CLASS_FLOAT, IS_FLAT | GIVES_REAL},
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

/* Whether the result may be a mask or text, because an argument is. */
static bool may_keep_class(const char *name, const List *arguments)
{
    const char *word = arena_format(" %s ", name);
    int values = g_str_equal(name, "sparse") && list_length(arguments) > 2 ? 2 : 0;
    if (list_length(arguments) && strstr(" diag sparse full ", word))
        return expr_kind(list_at(arguments, values))->class != CLASS_FLOAT;
    FOR_EACH (Expr, argument, arguments)
        if (kind_is_array(expr_kind(argument)) && expr_kind(argument)->class != CLASS_FLOAT)
            return strstr(" median cummax cummin trace toeplitz hankel meshgrid ndgrid bitand bitor bitxor ",
                          word);
    return false;
}

/* Arithmetic on an integer gives one, and on an object anything. Octave's `exp` and its like give floats. */
static Class arithmetic_class(const char *name, const List *arguments, const Builtin *builtin)
{
    Class class = may_keep_class(name, arguments) ? CLASS_ARRAY : CLASS_FLOAT;
    bool is_arithmetic = ((builtin->traits & KEEPS_WHOLE) &&
                          (builtin->shape == shape_of_elementwise || builtin->shape == shape_of_product)) ||
                         strstr(" rdivide ldivide power mpower ", arena_format(" %s ", name));
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        if (kind->class == CLASS_OBJECT)
            return CLASS_ANY;
        if (builtin->shape == shape_of_filled && kind->class == CLASS_TEXT &&
            g_strcmp0(kind->text, "double") != 0)
            class = kind->text && strstr(kind->text, "int") ? CLASS_INTEGER : CLASS_ARRAY;
        else if (kind->class == CLASS_INTEGER && !(builtin->traits & IS_QUERY) &&
                 builtin->shape != shape_of_filled)
            class = is_arithmetic ? CLASS_INTEGER : CLASS_ARRAY;
    }
    return class;
}

static Kind *tabulated_kind(const char *name, const Builtin *builtin, const List *arguments, Shape shape)
{
    unsigned traits = builtin->traits;
    if ((traits & KEEPS_CLASS) && list_length(arguments)) {
        const Kind *first = expr_kind(list_at(arguments, 0));
        Kind *kind = kind_reshaped(kind_passive(first), first->class == CLASS_OBJECT ? (Shape){0} : shape);
        kind->is_zero = false;
        kind->low = kind->high = (Amount){0};
        return kind;
    }
    Kind *kind = kind_plain(
        builtin->class == CLASS_FLOAT ? arithmetic_class(name, arguments, builtin) : builtin->class, shape);
    bool are_real = true, are_whole = true, is_like = false;
    FOR_EACH (Expr, argument, arguments) {
        const Kind *given = expr_kind(argument);
        are_real &= given->is_real;
        are_whole &= given->is_whole;
        is_like |= g_strcmp0(given->text, "like") == 0;
        kind->is_full &=
            given->is_full || (traits & IS_QUERY) || (builtin->shape == shape_of_filled && !is_like);
    }
    kind->is_full &= !(traits & MAY_BE_SPARSE) && kind_is_array(kind);
    kind->is_real = !is_like && (kind->class == CLASS_LOGICAL || (traits & GIVES_REAL) ||
                                 (are_real && (traits & KEEPS_REAL)));
    kind->is_whole |= (traits & GIVES_WHOLE) || (are_whole && (traits & KEEPS_WHOLE));
    if (builtin->class == CLASS_CELL)
        kind->element = kind_empty();
    if (kind->class == CLASS_ANY)
        kind->shape = (Shape){0};
    return kind;
}

/* The classes of the containers that built-ins make, and the cells of `num2cell`. */
static void refine_container(Kind *kind, const char *name, const List *arguments, const Kind *first)
{
    const char *word = arena_format(" %s ", name);
    bool is_written = g_str_equal(name, "adjoin_written") && !first->may_be_empty;
    if (strstr(" num2cell mat2cell struct2cell adjoin_pieces adjoin_blocks ", word) ||
        (is_written && first->class == CLASS_CELL))
        *kind = *kind_new(CLASS_CELL, (Shape){0});
    else if (strstr(" struct cell2struct ", word))
        *kind = *kind_new(CLASS_STRUCT, (Shape){0});
    else if (strstr(" rmfield orderfields adjoin_distributed ", word) && first->class == CLASS_STRUCT &&
             !first->is_twin && !first->may_be_empty)
        *kind = *kind_new(CLASS_STRUCT, first->shape);
    if (g_str_equal(name, "num2cell") && list_length(arguments) == 1 && kind_is_array(first)) {
        kind->shape = first->shape;
        kind->element = kind_reshaped(kind_passive(first), shape_fixed(1, 1));
    }
}

/* What the table can't say. */
static void refine(Kind *kind, const char *name, const List *arguments)
{
    const Kind *first = list_length(arguments) ? expr_kind(list_at(arguments, 0)) : kind_unknown(false);
    const Kind *last = list_length(arguments) ? expr_kind(list_last(arguments)) : first;
    refine_container(kind, name, arguments, first);
    if (g_str_equal(name, "power") || g_str_equal(name, "mpower"))
        kind->is_real = first->is_real && last->is_whole && last->is_real;
    if (g_str_equal(name, "double") || g_str_equal(name, "single"))
        kind->class = CLASS_FLOAT;
    kind->is_full |= g_str_equal(name, "full");
    if (builtin_has(name, KEEPS_WHOLE) && find_builtin(name)->shape == shape_of_extreme)
        kind->class =
            first->class == CLASS_FLOAT || first->class == CLASS_INTEGER || first->class == CLASS_ANY
                ? kind->class
                : CLASS_ARRAY;
    kind->is_whole |= g_str_equal(name, "find");
    kind->is_real |= g_str_equal(name, "find");
    kind->is_distinct = g_str_equal(name, "find") || (first->is_distinct && builtin_has(name, KEEPS_CLASS) &&
                                                      find_builtin(name)->shape == shape_of_transposed);
    bool is_shift = (g_str_equal(name, "plus") || g_str_equal(name, "minus")) && first->is_whole &&
                    last->is_whole && kind->class == CLASS_FLOAT;
    if (is_shift && kind_is_scalar(last)) {
        Amount shift = *name == 'p' ? kind_value(last) : amount_minus(amount_of(0), kind_value(last));
        kind->is_distinct = first->is_distinct;
        kind->high = amount_plus(first->high, shift);
    } else if (is_shift && kind_is_scalar(first)) {
        kind->is_distinct = last->is_distinct;
        kind->high = *name == 'p' ? amount_plus(last->high, kind_value(first)) : (Amount){0};
    }
}

static List *several_sizes(const List *arguments, int results)
{
    List *kinds = list_new();
    const Shape *shape = &expr_kind(list_at(arguments, 0))->shape;
    for (int i = 0; i < results; i++) {
        Kind *kind = kind_number(list_length(arguments) > 1 ? (Amount){0}
                                 : i + 1 < results          ? shape_along(shape, i)
                                                            : shape_count(shape, i));
        kind->is_whole = true;
        list_add(kinds, kind);
    }
    return kinds;
}

/* The table says what these give otherwise. */
static bool may_give_structure(const char *name, const List *arguments, int result)
{
    if (!g_str_equal(name, "interp1"))
        return g_str_equal(name, "polyfit") && result == 1;
    bool has_option_pp = any_spread(arguments);
    FOR_EACH (Expr, argument, arguments) {
        const Kind *kind = expr_kind(argument);
        bool may_be_text = kind->class != CLASS_FLOAT && argument_index > 1;
        has_option_pp |= may_be_text && (!kind->text || g_ascii_strcasecmp(kind->text, "pp") == 0);
    }
    return has_option_pp;
}

List *infer_call(const char *name, const List *arguments, int results)
{
    const Builtin *builtin = find_builtin(name);
    bool is_counted = builtin && !any_spread(arguments);
    const Kind *folded = is_counted && results <= 1 ? fold_call(name, arguments) : NULL;
    if (folded)
        return list_of((Kind *)folded);
    if (is_counted && g_str_equal(name, "size") && results > 1 && list_length(arguments))
        return several_sizes(arguments, results);
    /* The second result of these is a position. */
    bool has_position =
        builtin && results == 2 && (builtin->shape == shape_of_extreme || g_str_equal(name, "sort"));
    Shape shape = is_counted && builtin->shape && (results <= 1 || has_position) ? builtin->shape(arguments)
                                                                                 : (Shape){0};
    List *kinds = list_new();
    for (int i = 0; i < MAX(results, 1); i++) {
        Kind *kind = builtin && (is_counted || !(builtin->traits & KEEPS_CLASS)) &&
                             !may_give_structure(name, arguments, i)
                         ? tabulated_kind(name, builtin, arguments, shape)
                         : kind_unknown(false);
        if (has_position && i) {
            kind = kind_plain(CLASS_FLOAT, shape);
            kind->is_whole = true;
        } else if (is_counted && results <= 1) {
            refine(kind, name, arguments);
        }
        kind->is_whole &= !i || has_position;
        list_add(kinds, kind);
    }
    return kinds;
}
