/* The intrinsic procedures: their arguments, and the types and ranks of their results. */
#include "front/fortran/meaning/constants.h"

/* An argument called `kind` overrides the kind of any of these. */
typedef enum {
    GIVES_NOTHING,
    GIVES_FIRST, /* the type of its first argument */
    GIVES_SECOND,
    GIVES_COMMON, /* that in which its arguments would be combined */
    GIVES_PART,   /* the first's, but real for a complex */
    GIVES_INTEGER,
    GIVES_ADDRESS,
    GIVES_REAL, /* of the first's kind if that is complex */
    GIVES_DOUBLE,
    GIVES_COMPLEX,
    GIVES_DOUBLE_COMPLEX,
    GIVES_LOGICAL,
    GIVES_LETTER,
    GIVES_TEXT,
} Gives;

typedef enum {
    RANK_ELEMENTAL,
    RANK_0,
    RANK_1,
    RANK_OF_FIRST,
    RANK_OF_SECOND,
    RANK_REDUCED,  /* one less with `dim`, else 0 */
    RANK_LOCATED,  /* one less with `dim`, else 1 */
    RANK_INQUIRED, /* 0 with `dim`, else 1 */
    RANK_SPECIAL,
} RankRule;

/* Arguments are separated by blanks. `?` follows an optional one, and `!` one that is written. */
typedef struct {
    const char *names, *arguments;
    Gives gives;
    RankRule rank;
} Family;

static const Family families[] = {
    {"acos acosh asin asinh atanh cos cosh erf erfc erfc_scaled exp gamma log log10 log_gamma sin sinh sqrt "
     "tan tanh "
     "bessel_j0 bessel_j1 bessel_y0 bessel_y1 fraction rrspacing spacing sind cosd tand cotan cotand asind "
     "acosd "
     "atand atan",
     "x", GIVES_FIRST},
    {"atan2 atan2d", "y x", GIVES_COMMON},
    {"hypot", "x y", GIVES_COMMON},
    {"bessel_jn bessel_yn", "n x", GIVES_SECOND},
    {"abs", "a", GIVES_PART},
    {"aimag", "z", GIVES_PART},
    {"conjg", "z", GIVES_FIRST},
    {"aint anint", "a kind?", GIVES_FIRST},
    {"ceiling floor int nint", "a kind?", GIVES_INTEGER},
    {"real", "a kind?", GIVES_REAL},
    {"cmplx", "x y? kind?", GIVES_COMPLEX},
    {"logical", "l kind?", GIVES_LOGICAL},
    {"dim", "x y", GIVES_COMMON},
    {"dprod", "x y", GIVES_DOUBLE},
    {"mod modulo", "a p", GIVES_COMMON},
    {"sign", "a b", GIVES_FIRST},
    {"max min", "a1 a2", GIVES_COMMON},
    {"merge", "tsource fsource mask", GIVES_FIRST},
    {"exponent", "x", GIVES_INTEGER},
    {"nearest", "x s", GIVES_FIRST},
    {"scale set_exponent", "x i", GIVES_FIRST},
    {"isnan", "x", GIVES_LOGICAL},
    {"out_of_range", "x mold round?", GIVES_LOGICAL},
    {"is_iostat_end is_iostat_eor", "i", GIVES_LOGICAL},

    {"iand ior ieor", "i j", GIVES_COMMON},
    {"not", "i", GIVES_FIRST},
    {"ibclr ibset", "i pos", GIVES_FIRST},
    {"btest", "i pos", GIVES_LOGICAL},
    {"ibits", "i pos len", GIVES_FIRST},
    {"ishft shifta shiftl shiftr", "i shift", GIVES_FIRST},
    {"ishftc", "i shift size?", GIVES_FIRST},
    {"dshiftl dshiftr", "i j shift", GIVES_FIRST},
    {"merge_bits", "i j mask", GIVES_FIRST},
    {"bge bgt ble blt", "i j", GIVES_LOGICAL},
    {"leadz trailz popcnt poppar", "i", GIVES_INTEGER},
    {"maskl maskr", "i kind?", GIVES_INTEGER},

    {"achar char", "i kind?", GIVES_LETTER},
    {"iachar ichar", "c kind?", GIVES_INTEGER},
    {"adjustl adjustr", "string", GIVES_FIRST},
    {"index", "string substring back? kind?", GIVES_INTEGER},
    {"scan verify", "string set back? kind?", GIVES_INTEGER},
    {"len_trim", "string kind?", GIVES_INTEGER},
    {"lge lgt lle llt", "string_a string_b", GIVES_LOGICAL},
    {"len", "string kind?", GIVES_INTEGER, RANK_0},
    {"trim", "string", GIVES_TEXT, RANK_0},
    {"repeat", "string ncopies", GIVES_TEXT, RANK_0},
    {"new_line", "a", GIVES_LETTER, RANK_0},

    {"epsilon huge tiny", "x", GIVES_FIRST, RANK_0},
    {"digits kind maxexponent minexponent precision radix range", "x", GIVES_INTEGER, RANK_0},
    {"bit_size", "i", GIVES_FIRST, RANK_0},
    {"rank", "a", GIVES_INTEGER, RANK_0},
    {"storage_size", "a kind?", GIVES_INTEGER, RANK_0},
    {"sizeof", "x", GIVES_ADDRESS, RANK_0},
    {"loc", "x!", GIVES_ADDRESS, RANK_0},
    {"selected_int_kind", "r", GIVES_INTEGER, RANK_0},
    {"selected_real_kind", "p? r? radix?", GIVES_INTEGER, RANK_0},
    {"selected_char_kind", "name", GIVES_INTEGER, RANK_0},
    {"size", "array dim? kind?", GIVES_INTEGER, RANK_0},
    {"shape", "source kind?", GIVES_INTEGER, RANK_1},
    {"lbound ubound", "array dim? kind?", GIVES_INTEGER, RANK_INQUIRED},
    {"allocated", "array? scalar?", GIVES_LOGICAL, RANK_0},
    {"associated", "pointer target?", GIVES_LOGICAL, RANK_0},
    {"present", "a", GIVES_LOGICAL, RANK_0},
    {"is_contiguous", "array", GIVES_LOGICAL, RANK_0},
    {"same_type_as", "a b", GIVES_LOGICAL, RANK_0},
    {"extends_type_of", "a mold", GIVES_LOGICAL, RANK_0},
    {"null", "mold?", GIVES_FIRST, RANK_OF_FIRST},

    {"sum product maxval minval iall iany iparity", "array dim? mask?", GIVES_FIRST, RANK_REDUCED},
    {"all any parity", "mask dim?", GIVES_FIRST, RANK_REDUCED},
    {"count", "mask dim? kind?", GIVES_INTEGER, RANK_REDUCED},
    {"norm2", "x dim?", GIVES_FIRST, RANK_REDUCED},
    {"reduce", "array operation dim? mask? identity? ordered?", GIVES_FIRST, RANK_REDUCED},
    {"maxloc minloc", "array dim? mask? kind? back?", GIVES_INTEGER, RANK_LOCATED},
    {"findloc", "array value dim? mask? kind? back?", GIVES_INTEGER, RANK_LOCATED},
    {"dot_product", "vector_a vector_b", GIVES_COMMON, RANK_0},
    {"matmul", "matrix_a matrix_b", GIVES_COMMON, RANK_SPECIAL},
    {"transpose", "matrix", GIVES_FIRST, RANK_OF_FIRST},
    {"reshape", "source shape pad? order?", GIVES_FIRST, RANK_SPECIAL},
    {"spread", "source dim ncopies", GIVES_FIRST, RANK_SPECIAL},
    {"cshift", "array shift dim?", GIVES_FIRST, RANK_OF_FIRST},
    {"eoshift", "array shift boundary? dim?", GIVES_FIRST, RANK_OF_FIRST},
    {"pack", "array mask vector?", GIVES_FIRST, RANK_1},
    {"unpack", "vector mask field", GIVES_FIRST, RANK_OF_SECOND},
    {"transfer", "source mold size?", GIVES_SECOND, RANK_SPECIAL},

    {"command_argument_count iargc getpid num_images this_image time", "", GIVES_INTEGER, RANK_0},
    {"irand", "flag?", GIVES_INTEGER, RANK_0},
    {"rand ran", "flag?", GIVES_REAL, RANK_0},
    {"second", "", GIVES_REAL, RANK_0},
    {"etime dtime", "values!", GIVES_REAL, RANK_0},
    {"system", "command", GIVES_INTEGER, RANK_0},

    {"mvbits", "from frompos len to! topos", GIVES_NOTHING},
    {"move_alloc", "from! to! stat?! errmsg?!", GIVES_NOTHING, RANK_0},
    {"random_number", "harvest!", GIVES_NOTHING, RANK_0},
    {"random_seed", "size?! put? get?!", GIVES_NOTHING, RANK_0},
    {"random_init", "repeatable image_distinct", GIVES_NOTHING, RANK_0},
    {"cpu_time", "time!", GIVES_NOTHING, RANK_0},
    {"system_clock", "count?! count_rate?! count_max?!", GIVES_NOTHING, RANK_0},
    {"date_and_time", "date?! time?! zone?! values?!", GIVES_NOTHING, RANK_0},
    {"get_command", "command?! length?! status?!", GIVES_NOTHING, RANK_0},
    {"get_command_argument", "number value?! length?! status?!", GIVES_NOTHING, RANK_0},
    {"get_environment_variable", "name value?! length?! status?! trim_name?", GIVES_NOTHING, RANK_0},
    {"execute_command_line", "command wait? exitstat?! cmdstat?! cmdmsg?!", GIVES_NOTHING, RANK_0},
    {"abort backtrace", "", GIVES_NOTHING, RANK_0},
    {"exit", "status?", GIVES_NOTHING, RANK_0},
    {"flush", "unit?", GIVES_NOTHING, RANK_0},
    {"sleep", "seconds", GIVES_NOTHING, RANK_0},
    {"srand", "seed", GIVES_NOTHING, RANK_0},
    {"getarg", "pos value!", GIVES_NOTHING, RANK_0},
    {"getenv", "name value!", GIVES_NOTHING, RANK_0},
    {"system", "command status?!", GIVES_NOTHING, RANK_0},
};

/* Other names for an intrinsic. With `gives`, its result has that type. With `argument`, the name may be
 * passed to a procedure, and then takes that type. */
typedef struct {
    const char *names, *generic;
    const char *argument;
    Gives gives;
} Specific;

/* A generic of "" is the name without its first letter, and NULL is the name itself. */
static const Specific specifics[] = {
    {"abs acos aint anint asin atan atan2 cos cosh dim dprod exp sign sin sinh sqrt tan tanh nint acosh "
     "asinh atanh "
     "erf erfc",
     NULL, "real"},
    {"aimag conjg", NULL, "complex"},
    {"mod", NULL, "integer"},
    {"dabs dacos dasin datan datan2 dcos dcosh ddim dexp dlog dlog10 dmod dsign dsin dsinh dsqrt dtan dtanh "
     "dacosh "
     "dasinh datanh derf derfc dgamma dsind dcosd dtand dasind dacosd datand datan2d dcotan",
     "", "doubleprecision"},
    {"alog alog10 amod", "", "real"},
    {"cabs ccos cexp clog csin csqrt", "", "complex"},
    {"zabs zcos zexp zlog zsin zsqrt dconjg", "", "doublecomplex"},
    {"iabs idim isign", "", "integer"},
    {"dint", "aint", "doubleprecision"},
    {"dnint", "anint", "doubleprecision"},
    {"idnint", "nint", "doubleprecision"},
    {"cdabs", "abs", "doublecomplex"},
    {"cdcos", "cos", "doublecomplex"},
    {"cdexp", "exp", "doublecomplex"},
    {"cdlog", "log", "doublecomplex"},
    {"cdsin", "sin", "doublecomplex"},
    {"cdsqrt", "sqrt", "doublecomplex"},
    {"dimag imag imagpart", "aimag", "doublecomplex"},
    {"ifix idint", "int"},
    {"int8", "int", NULL, GIVES_ADDRESS},
    {"float sngl realpart", "real"},
    {"dble dfloat dreal", "real", NULL, GIVES_DOUBLE},
    {"dcmplx", "cmplx", NULL, GIVES_DOUBLE_COMPLEX},
    {"complex", "cmplx", NULL, GIVES_COMMON},
    {"max0 amax1 dmax1", "max"},
    {"min0 amin1 dmin1", "min"},
    {"amax0", "max", NULL, GIVES_REAL},
    {"amin0", "min", NULL, GIVES_REAL},
    {"max1", "max", NULL, GIVES_INTEGER},
    {"min1", "min", NULL, GIVES_INTEGER},
    {"lgamma algama dlgama", "log_gamma"},
    {"besj0 dbesj0", "bessel_j0"},
    {"besj1 dbesj1", "bessel_j1"},
    {"besjn dbesjn", "bessel_jn"},
    {"besy0 dbesy0", "bessel_y0"},
    {"besy1 dbesy1", "bessel_y1"},
    {"besyn dbesyn", "bessel_yn"},
    {"lnblnk", "len_trim"},
    {"and", "iand"},
    {"or", "ior"},
    {"xor", "ieor"},
    {"lshift", "shiftl"},
    {"rshift", "shifta"},
};

enum { MOST_ARGUMENTS = 6 };

typedef struct {
    const char *name; /* generic */
    const Family *family;
    const Specific *specific; /* may be NULL */
    int count;
    struct {
        const char *keyword;
        bool is_optional, is_written;
    } arguments[MOST_ARGUMENTS];
} Intrinsic;

/* ---- The index by name ---- */

typedef struct {
    Map *functions, *subroutines;
} Index;

static void index_family(const Index *index, const Family *family)
{
    Intrinsic model = {.family = family};
    for (char **word = split_text(family->arguments, " "); *word; word++, model.count++) {
        model.arguments[model.count].is_optional = strchr(*word, '?');
        model.arguments[model.count].is_written = strchr(*word, '!');
        (*word)[strcspn(*word, "?!")] = '\0';
        model.arguments[model.count].keyword = *word;
    }
    for (char **name = split_text(family->names, " "); *name; name++) {
        model.name = *name;
        map_put(family->gives == GIVES_NOTHING ? index->subroutines : index->functions, *name,
                arena_copy(&model, sizeof model));
    }
}

static void index_specific(const Index *index, const Specific *specific)
{
    for (char **name = split_text(specific->names, " "); *name; name++) {
        const char *generic = !specific->generic ? *name : *specific->generic ? specific->generic : *name + 1;
        Intrinsic *intrinsic = arena_copy(map_get(index->functions, generic), sizeof(Intrinsic));
        intrinsic->specific = specific;
        map_put(index->functions, *name, intrinsic);
    }
}

static const Intrinsic *find_intrinsic(const char *name, bool is_function)
{
    Index *index = map_get(map_cache(families), families);
    if (!index) {
        index = NEW(Index, map_new_by_text(), map_new_by_text());
        for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
            index_family(index, &families[i]);
        for (size_t i = 0; i < G_N_ELEMENTS(specifics); i++)
            index_specific(index, &specifics[i]);
        map_put(map_cache(families), families, index);
    }
    return map_get(is_function ? index->functions : index->subroutines, name);
}

static const Intrinsic *any_intrinsic(const char *name)
{
    const Intrinsic *subroutine = find_intrinsic(name, false);
    return subroutine ? subroutine : find_intrinsic(name, true);
}

bool intrinsic_is_elemental(const char *name)
{
    const Intrinsic *intrinsic = any_intrinsic(name);
    return intrinsic && intrinsic->family->rank == RANK_ELEMENTAL;
}

static bool takes_any_number(const Intrinsic *intrinsic)
{
    return is(intrinsic->name, "max") || is(intrinsic->name, "min");
}

const char *intrinsic_keyword(const char *name, int index)
{
    const Intrinsic *intrinsic = any_intrinsic(name);
    if (intrinsic && takes_any_number(intrinsic))
        return arena_format("a%d", index + 1);
    return intrinsic && index < intrinsic->count ? intrinsic->arguments[index].keyword : NULL;
}

bool intrinsic_writes(const char *name, int index)
{
    const Intrinsic *intrinsic = any_intrinsic(name);
    return intrinsic && index < intrinsic->count && intrinsic->arguments[index].is_written;
}

bool is_intrinsic_name(const char *name, bool is_function)
{
    return find_intrinsic(name, is_function) != NULL;
}

const char *specific_argument_type(const char *name, int *count)
{
    const Intrinsic *intrinsic = find_intrinsic(name, true);
    if (!intrinsic || !intrinsic->specific)
        return NULL;
    for (*count = 0; *count < intrinsic->count && !intrinsic->arguments[*count].is_optional;)
        ++*count;
    return intrinsic->specific->argument;
}

/* ---- Calls ---- */

static int position_of(const Intrinsic *intrinsic, const char *keyword)
{
    for (int i = 0; i < intrinsic->count; i++)
        if (is(intrinsic->arguments[i].keyword, keyword))
            return i;
    return -1;
}

static const Node *given(const Intrinsic *intrinsic, const List *items, const char *keyword)
{
    const Node *item = list_at(items, position_of(intrinsic, keyword));
    return item && item->kind != NODE_ABSENT ? item : NULL;
}

/* NULL if the arguments do not fit. */
static List *order_arguments(const Intrinsic *intrinsic, const Node *call)
{
    bool is_open = takes_any_number(intrinsic);
    Node *ordered[MOST_ARGUMENTS] = {0};
    List *items = list_new();
    int next = 0;
    FOR_EACH (Node, argument, call->items) {
        Node *value = argument->kind == NODE_KEYWORD ? argument->a : argument;
        if (value->kind == NODE_RANGE || value->kind == NODE_LABEL || value->kind == NODE_STAR)
            return NULL;
        if (is_open) {
            list_add(items, value);
            continue;
        }
        /* A mask may stand in the place of `dim`. */
        next += value->type->class == DATA_LOGICAL && next < intrinsic->count &&
                is(intrinsic->arguments[next].keyword, "dim");
        int position = argument->kind == NODE_KEYWORD ? position_of(intrinsic, argument->text) : next++;
        if (position < 0 || position >= intrinsic->count || ordered[position])
            return NULL;
        ordered[position] = value;
    }
    if (is_open)
        return list_length(items) >= 2 ? items : NULL;
    if (is(intrinsic->name, "allocated")) {
        ordered[0] = ordered[0] ? ordered[0] : ordered[1];
        return ordered[0] ? list_of(ordered[0]) : NULL;
    }
    for (int i = 0; i < intrinsic->count; i++) {
        if (!ordered[i] && !intrinsic->arguments[i].is_optional)
            return NULL;
        list_add(items, ordered[i] ? ordered[i] : absent_node(call->span));
    }
    return items;
}

static const DataType *common_type(const Scope *scope, const List *items)
{
    const DataType *type = NULL;
    FOR_EACH (Node, item, items) {
        if (item->type->class == DATA_FOREIGN)
            return &foreign_value;
        if (item->kind == NODE_ABSENT ||
            (item->kind == NODE_BOZ && (type || item_index + 1 < list_length(items))))
            continue;
        if (type && type->class == DATA_CHARACTER && item->type->length != type->length)
            type = character_type(LENGTH_COMPUTED);
        type = !type                                        ? item->type
               : is_numeric(type) && is_numeric(item->type) ? arithmetic_type(scope, type, item->type)
                                                            : type;
    }
    return type ? type : &foreign_value;
}

/* The type of a value that is taken from a variable. */
static const DataType *value_of(const Node *argument)
{
    const DataType *type = argument->type;
    return type->class == DATA_CHARACTER && type->length < 0 ? character_type(LENGTH_COMPUTED) : type;
}

static const DataType *result_type(const Scope *scope, Gives gives, const List *items)
{
    const Node *first = list_at(items, 0);
    bool is_complex = first && first->type->class == DATA_COMPLEX;
    switch (gives) {
    case GIVES_FIRST:
    case GIVES_SECOND:
        return value_of(list_at(items, gives == GIVES_SECOND));
    case GIVES_COMMON:
        return common_type(scope, items);
    case GIVES_PART:
        return is_complex ? type_as(scope, first->type, DATA_REAL) : value_of(list_at(items, 0));
    case GIVES_INTEGER:
        return default_type(scope, DATA_INTEGER);
    case GIVES_ADDRESS:
        return intrinsic_type(scope, DATA_INTEGER, 8);
    case GIVES_REAL:
        return is_complex ? type_as(scope, first->type, DATA_REAL) : default_type(scope, DATA_REAL);
    case GIVES_DOUBLE:
    case GIVES_DOUBLE_COMPLEX:
        return double_type(scope, gives == GIVES_DOUBLE ? DATA_REAL : DATA_COMPLEX);
    case GIVES_COMPLEX:
    case GIVES_LOGICAL:
        return default_type(scope, gives == GIVES_COMPLEX ? DATA_COMPLEX : DATA_LOGICAL);
    case GIVES_LETTER:
    case GIVES_TEXT:
        return character_type(gives == GIVES_LETTER ? 1 : LENGTH_COMPUTED);
    case GIVES_NOTHING:
        break;
    }
    return &no_type;
}

/* Negative if it cannot be told. */
static long special_rank(const Scope *scope, const char *name, const List *items)
{
    const Node *first = list_at(items, 0), *second = list_at(items, 1), *third = list_at(items, 2);
    if (is(name, "matmul"))
        return first->rank + second->rank - 2;
    if (is(name, "spread"))
        return first->rank + 1;
    if (is(name, "transfer"))
        return second->rank || third->kind != NODE_ABSENT;
    return second->rank == 1 ? static_extent(scope, second, 0) : -1;
}

static long result_rank(const Scope *scope, const Intrinsic *intrinsic, const List *items)
{
    const Node *first = list_at(items, 0);
    bool has_dim = given(intrinsic, items, "dim");
    int highest = 0;
    switch (intrinsic->family->rank) {
    case RANK_ELEMENTAL:
        FOR_EACH (Node, item, items)
            highest = MAX(highest, item->rank);
        return highest;
    case RANK_0:
    case RANK_1:
        return intrinsic->family->rank == RANK_1;
    case RANK_OF_FIRST:
    case RANK_OF_SECOND:
        return ((const Node *)list_at(items, intrinsic->family->rank == RANK_OF_SECOND))->rank;
    case RANK_REDUCED:
    case RANK_LOCATED:
        if (!first->rank && !is_unknown(first->type))
            return -1;
        return has_dim ? MAX(first->rank - 1, 0) : intrinsic->family->rank == RANK_LOCATED;
    case RANK_INQUIRED:
        return !has_dim;
    case RANK_SPECIAL:
        break;
    }
    return special_rank(scope, intrinsic->name, items);
}

static bool has_unknown(const List *items)
{
    FOR_EACH (Node, item, items)
        if (is_unknown(item->type))
            return true;
    return false;
}

/* Only the arguments that decide a result's type are checked. */
static bool suits(const Intrinsic *intrinsic, const List *items)
{
    bool computes = intrinsic->family->rank == RANK_ELEMENTAL && !is(intrinsic->name, "merge");
    FOR_EACH (Node, item, computes ? items : NULL)
        if (item->type->class == DATA_DERIVED || item->type->class == DATA_PROCEDURE)
            return false;
    return true;
}

Node *conversion(const Scope *scope, Node *value, const DataType *type)
{
    if (same_data_type(value->type, type))
        return value;
    Node *call = NEW(Node, .kind = NODE_INTRINSIC, .span = value->span, .rank = value->rank, .type = type,
                     .items = list_of(value));
    call->text = type->class == DATA_INTEGER ? "int" : type->class == DATA_REAL ? "real" : "cmplx";
    if (type->class == DATA_COMPLEX)
        list_add(call->items, absent_node(value->span));
    list_add(call->items, integer_value(default_type(scope, DATA_INTEGER), type->kind));
    fold(scope, call);
    return call;
}

static const DataType *call_type(Scope *scope, const Intrinsic *intrinsic, const List *items)
{
    Gives gives = intrinsic->specific ? intrinsic->specific->gives : GIVES_NOTHING;
    if (gives == GIVES_NOTHING || takes_any_number(intrinsic))
        gives = intrinsic->family->gives;
    const DataType *type = result_type(scope, gives, items);
    if (is(intrinsic->name, "cmplx") && type->class != DATA_COMPLEX)
        type =
            type->class == DATA_REAL ? type_as(scope, type, DATA_COMPLEX) : default_type(scope, DATA_COMPLEX);
    const Node *kind = given(intrinsic, items, "kind");
    return kind && type->class >= DATA_INTEGER && type->class <= DATA_LOGICAL
               ? type_of_kind(scope, type->class, kind)
               : type;
}

bool resolve_intrinsic(Scope *scope, Node *node, const char *name, bool is_function)
{
    if (is(name, "atan") && list_length(node->items) == 2)
        name = "atan2";
    const Intrinsic *intrinsic = find_intrinsic(name, is_function);
    List *items = intrinsic ? order_arguments(intrinsic, node) : NULL;
    if (!items || !suits(intrinsic, items))
        return false;
    long rank = result_rank(scope, intrinsic, items);
    if ((rank < 0 && !has_unknown(items)) || rank > MOST_DIMENSIONS)
        return false;
    *node = (Node){.kind = NODE_INTRINSIC,
                   .span = node->span,
                   .text = intrinsic->name,
                   .items = items,
                   .type = rank < 0 ? &foreign_value : call_type(scope, intrinsic, items),
                   .rank = (int)MAX(rank, 0)};
    fold(scope, node);
    /* AMAX0 and its kin compare first, and convert afterwards. */
    if (takes_any_number(intrinsic) && intrinsic->specific && intrinsic->specific->gives != GIVES_NOTHING)
        *node = *conversion(scope, arena_copy(node, sizeof *node),
                            result_type(scope, intrinsic->specific->gives, NULL));
    return true;
}
