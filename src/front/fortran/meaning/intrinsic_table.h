/* What the standard and gfortran say of each intrinsic procedure. */
#ifndef ADJOIN_FRONT_FORTRAN_MEANING_INTRINSIC_TABLE_H
#define ADJOIN_FRONT_FORTRAN_MEANING_INTRINSIC_TABLE_H

#include "front/fortran/meaning/resolver.h"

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

/* Other names for an intrinsic. With `gives`, its result has that type. With `argument`, the name may be
 * passed to a procedure, and then takes that type. */
typedef struct {
    const char *names, *generic;
    const char *argument;
    Gives gives;
} Specific;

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

/* NULL if there is none of that name. */
const Intrinsic *find_intrinsic(const char *name, bool is_function);
/* MAX and MIN do. */
bool takes_any_number(const Intrinsic *intrinsic);

#endif
