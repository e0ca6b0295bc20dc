/* The intrinsic procedures: their arguments, and the rules for the types and ranks of their results. */
#include "front/fortran/meaning/intrinsic_table.h"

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
    {"isnan ieee_is_finite", "x", GIVES_LOGICAL},
    {"ieee_rint", "x", GIVES_FIRST},
    {"ieee_next_after", "x y", GIVES_FIRST},
    {"ieee_rem", "x y", GIVES_COMMON},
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

    {"command_argument_count iargc getpid mclock num_images this_image time", "", GIVES_INTEGER, RANK_0},
    {"irand", "flag?", GIVES_INTEGER, RANK_0},
    {"rand ran", "flag?", GIVES_REAL, RANK_0},
    {"second", "", GIVES_REAL, RANK_0},
    {"etime dtime", "values!", GIVES_REAL, RANK_0},
    {"secnds", "x", GIVES_REAL, RANK_0},
    {"time8 mclock8", "", GIVES_ADDRESS, RANK_0},
    {"fdate", "", GIVES_TEXT, RANK_0},
    {"ctime", "time", GIVES_TEXT, RANK_0},
    {"isatty", "unit", GIVES_LOGICAL, RANK_0},
    {"access", "name mode", GIVES_INTEGER, RANK_0},
    {"system chdir unlink", "name", GIVES_INTEGER, RANK_0},
    {"hostnm getcwd", "c!", GIVES_INTEGER, RANK_0},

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
    {"system chdir unlink", "name status?!", GIVES_NOTHING, RANK_0},
    {"hostnm getcwd", "c! status?!", GIVES_NOTHING, RANK_0},
    {"rename", "path1 path2 status?!", GIVES_NOTHING, RANK_0},
    {"fseek", "unit offset whence status?!", GIVES_NOTHING, RANK_0},
    {"etime dtime", "values! time!", GIVES_NOTHING, RANK_0},
    {"idate itime fdate getlog second", "values!", GIVES_NOTHING, RANK_0},
};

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

const Intrinsic *find_intrinsic(const char *name, bool is_function)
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

bool takes_any_number(const Intrinsic *intrinsic)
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
