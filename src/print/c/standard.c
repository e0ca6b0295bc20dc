#include "print/c/standard.h"

static const char *const files[HEADER_COUNT] = {
    [HEADER_COMPLEX] = "complex.h", [HEADER_FLOAT] = "float.h",   [HEADER_LIMITS] = "limits.h",
    [HEADER_MATH] = "math.h",       [HEADER_STDARG] = "stdarg.h", [HEADER_STDBOOL] = "stdbool.h",
    [HEADER_STDDEF] = "stddef.h",   [HEADER_STDINT] = "stdint.h", [HEADER_STDIO] = "stdio.h",
    [HEADER_STDLIB] = "stdlib.h",   [HEADER_STRING] = "string.h", [HEADER_TIME] = "time.h",
};

/* A name that ends in + also comes with the suffixes f and l. */
static const struct {
    Claim claim;
    const char *names;
} table[] = {
    {{HEADER_NONE, CLAIM_WORD},
     "asm auto break case char const continue default do double else enum extern float for goto if inline "
     "int linux long register restrict return short signed sizeof static struct switch typedef typeof union "
     "unix unsigned void volatile while"},
    {{HEADER_COMPLEX, CLAIM_WORD}, "I complex imaginary"},
    {{HEADER_COMPLEX, CLAIM_NAME},
     "CMPLX CMPLXF CMPLXL cabs+ cacos+ cacosh+ carg+ casin+ casinh+ catan+ catanh+ ccos+ ccosh+ cexp+ cimag+ "
     "clog+ conj+ cpow+ cproj+ creal+ csin+ csinh+ csqrt+ ctan+ ctanh+"},
    {{HEADER_COMPLEX, CLAIM_EXTENSION}, "clog10+"},
    {{HEADER_FLOAT, CLAIM_WORD},
     "DBL_DIG DBL_EPSILON DBL_MAX DBL_MIN FLT_DIG FLT_EPSILON FLT_MAX FLT_MIN FLT_RADIX LDBL_DIG "
     "LDBL_EPSILON LDBL_MAX LDBL_MIN"},
    {{HEADER_LIMITS, CLAIM_WORD},
     "CHAR_BIT CHAR_MAX CHAR_MIN INT_MAX INT_MIN LINE_MAX LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN MAX_INPUT "
     "NAME_MAX PATH_MAX SHRT_MAX SHRT_MIN UCHAR_MAX UINT_MAX ULLONG_MAX ULONG_MAX USHRT_MAX"},
    {{HEADER_MATH, CLAIM_WORD},
     "FP_INFINITE FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO HUGE_VAL HUGE_VALF HUGE_VALL INFINITY MAXFLOAT "
     "M_1_PI "
     "M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2 NAN "
     "math_errhandling"},
    {{HEADER_MATH, CLAIM_NAME},
     "acos+ acosh+ asin+ asinh+ atan+ atan2+ atanh+ cbrt+ ceil+ copysign+ cos+ cosh+ double_t erf+ erfc+ "
     "exp+ exp2+ expm1+ fabs+ fdim+ float_t floor+ fma+ fmax+ fmin+ fmod+ fpclassify frexp+ hypot+ ilogb+ "
     "isfinite isgreater isgreaterequal isinf+ isless islessequal islessgreater isnan+ isnormal isunordered "
     "ldexp+ lgamma+ llrint+ llround+ log+ log10+ log1p+ log2+ logb+ lrint+ lround+ modf+ nan+ nearbyint+ "
     "nextafter+ nexttoward+ pow+ remainder+ remquo+ rint+ round+ scalbln+ scalbn+ signbit sin+ sinh+ sqrt+ "
     "tan+ tanh+ tgamma+ trunc+ signgam"},
    {{HEADER_MATH, CLAIM_EXTENSION},
     "drem+ exp10+ fadd+ fdiv+ finite+ fmul+ fsub+ gamma+ j0+ j1+ jn+ lgamma_r lgammaf_r lgammal_r nextdown+ "
     "nextup+ pow10+ roundeven+ scalb+ significand+ sincos+ y0+ y1+ yn+"},
    {{HEADER_STDARG, CLAIM_NAME}, "va_arg va_copy va_end va_list va_start"},
    {{HEADER_STDBOOL, CLAIM_WORD}, "bool false true"},
    {{HEADER_STDDEF, CLAIM_WORD}, "NULL"},
    {{HEADER_STDDEF, CLAIM_NAME}, "max_align_t offsetof ptrdiff_t size_t wchar_t"},
    {{HEADER_STDINT, CLAIM_WORD}, "INT32_MAX INT64_MAX PTRDIFF_MAX SIZE_MAX UINT32_MAX UINT64_MAX"},
    {{HEADER_STDINT, CLAIM_NAME},
     "int16_t int32_t int64_t int8_t intmax_t intptr_t uint16_t uint32_t uint64_t uint8_t uintmax_t "
     "uintptr_t"},
    {{HEADER_STDIO, CLAIM_WORD}, "BUFSIZ EOF FILENAME_MAX SEEK_CUR SEEK_END SEEK_SET stderr stdin stdout"},
    {{HEADER_STDIO, CLAIM_NAME},
     "FILE fclose feof ferror fflush fgetc fgets fopen fprintf fputc fputs fread fscanf fseek ftell fwrite "
     "getc getchar perror printf putc putchar puts remove rename rewind scanf snprintf sprintf sscanf"},
    {{HEADER_STDIO, CLAIM_EXTENSION}, "dprintf fileno getline getw putw"},
    {{HEADER_STDLIB, CLAIM_WORD}, "BIG_ENDIAN BYTE_ORDER EXIT_FAILURE EXIT_SUCCESS LITTLE_ENDIAN RAND_MAX"},
    {{HEADER_STDLIB, CLAIM_NAME},
     "abort abs aligned_alloc atexit atof atoi atol atoll bsearch calloc div div_t exit fd_mask fd_set free "
     "getenv id_t key_t labs ldiv ldiv_t llabs lldiv lldiv_t malloc mode_t off_t qsort rand realloc srand "
     "ssize_t strtod strtof strtol strtold strtoll strtoul strtoull system u_char u_int u_long u_short uint "
     "ulong ushort"},
    {{HEADER_STDLIB, CLAIM_EXTENSION},
     "alloca drand48 ecvt erand48 fcvt gcvt initstate lrand48 mktemp mrand48 posix_memalign putenv rand_r "
     "random realpath seed48 select setenv setstate srand48 srandom valloc"},
    {{HEADER_STRING, CLAIM_NAME},
     "memchr memcmp memcpy memmove memset strcat strchr strcmp strcoll strcpy strcspn strerror strlen "
     "strncat strncmp strncpy strpbrk strrchr strspn strstr strtok strxfrm"},
    {{HEADER_STRING, CLAIM_EXTENSION},
     "bcmp bcopy bzero ffs ffsl index memccpy rindex stpcpy strcasecmp strdup strncasecmp strndup strnlen "
     "strsep"},
    {{HEADER_TIME, CLAIM_WORD}, "CLOCKS_PER_SEC"},
    {{HEADER_TIME, CLAIM_NAME},
     "clock clock_t ctime daylight difftime gmtime localtime mktime time time_t timezone"},
};

Map *standard_claims(void)
{
    Map *claims = map_new_by_text();
    for (size_t row = 0; row < G_N_ELEMENTS(table); row++) {
        char **names = arena_adopt(g_strsplit(table[row].names, " ", -1), (GDestroyNotify)g_strfreev);
        for (; *names; names++) {
            if (g_str_has_suffix(*names, "+")) {
                g_strdelimit(*names, "+", '\0');
                map_put(claims, arena_format("%sf", *names), &table[row].claim);
                map_put(claims, arena_format("%sl", *names), &table[row].claim);
            }
            map_put(claims, *names, &table[row].claim);
        }
    }
    return claims;
}

void add_cxx_words(Map *words)
{
    static const char all[] =
        "alignas alignof and and_eq bitand bitor catch char16_t char32_t char8_t class co_await co_return "
        "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast errno "
        "explicit export friend main mutable namespace new noexcept not not_eq nullptr operator or or_eq "
        "private protected public reinterpret_cast requires static_assert static_cast std template this "
        "thread_local throw try typeid typename using virtual wchar_t xor xor_eq";
    for (char **word = arena_adopt(g_strsplit(all, " ", -1), (GDestroyNotify)g_strfreev); *word; word++)
        map_add(words, *word);
}

const char *header_file(Header header)
{
    return files[header];
}
