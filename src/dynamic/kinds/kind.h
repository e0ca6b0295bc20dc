/* What is known of a dynamic value at one point of a program. A kind serves as its expression's type, and
 * never changes once it is in use. Whatever is false, NULL or unknown in it promises nothing, except that a
 * value which is not `is_varied` has no derivative. */
#ifndef ADJOIN_DYNAMIC_KINDS_KIND_H
#define ADJOIN_DYNAMIC_KINDS_KIND_H

#include "dynamic/kinds/shape.h"
#include "ir/dynamic.h"

typedef enum {
    CLASS_ANY,
    CLASS_ARRAY, /* one of the next four */
    CLASS_FLOAT,
    CLASS_INTEGER,
    CLASS_LOGICAL,
    CLASS_TEXT,
    CLASS_CELL,
    CLASS_STRUCT,
    CLASS_HANDLE,
    CLASS_OBJECT,
} Class;

enum { MOST_ENTRIES = 8, MOST_PARTS = 64, MOST_FIELDS = 512 };

typedef struct Kind Kind;

/* A cell, a field of every element, a captured variable or a property. */
typedef struct {
    Expr *key; /* a string or OP_NAME; NULL for a cell */
    const Kind *kind;
} Part;

struct Kind {
    Type type;
    Class class;
    Shape shape;
    bool is_varied;
    bool is_real, is_full, is_whole;
    bool is_distinct;  /* no element occurs twice */
    bool is_ascending; /* if it is distinct */
    bool is_zero;      /* stands for the tangent of a passive value */
    bool is_tainted;   /* text that was made from a varied number */
    bool may_be_unset; /* and is then [], which a right program doesn't read */
    bool may_be_empty; /* a cell, structure or handle that may be [] instead */
    bool is_twin;      /* a structure that stands for an object: see specialise/objects.c */

    int count;             /* of `entries`, or 0 */
    const Amount *entries; /* every element of a small row of doubles or logicals */
    Amount low, high;      /* of the elements */
    const char *text;

    List *parts;         /* of Part: all there are. NULL if they are not known one by one. */
    const Kind *element; /* of a cell array without parts; may be NULL */
    Routine *routine;    /* that a handle leads to */
    const char *name; /* of the function that it leads to instead, of an object's class, or of an open file */

    /* Of a part: a variable that holds the same value, so that the container need not be read. */
    Var *home;
    int home_depth;
    /* The parameter that this is, if its class is only a guess. */
    const Var *guessed;
};

const Kind *expr_kind(const Expr *expr);
/* The same expression with another kind. */
Expr *with_kind(const Expr *expr, const Kind *kind);
bool is_varied(const Expr *expr);
bool any_varied(const List *exprs);

Kind *kind_new(Class class, Shape shape);
Kind *kind_copy(const Kind *kind);
Kind *kind_unknown(bool is_varied);
/* Real and full. */
Kind *kind_plain(Class class, Shape shape);
Kind *kind_number(Amount value);
Kind *kind_text(const char *text);
/* That of `[]`. */
Kind *kind_empty(void);
/* It is varied if a part is. */
Kind *kind_container(Class class, Shape shape, List *parts);
/* Keeps the class and shape, and what holds of each element by itself. */
Kind *kind_reshaped(const Kind *kind, Shape shape);

bool kind_is_array(const Kind *kind);
bool kind_is_scalar(const Kind *kind);
/* In every dimension. */
bool kind_may_be_large(const Kind *kind);
/* A scalar's; otherwise unknown. */
Amount kind_value(const Kind *kind);
bool kind_is_constant(const Kind *kind);
bool keys_equal(const Expr *a, const Expr *b);
/* NULL if it has none. */
const Part *kind_part(const Kind *kind, const Expr *key);
/* Any one of its cells or fields. */
const Kind *kind_of_any_part(const Kind *kind);
bool kind_holds(const Kind *kind, Class class);

const Kind *kind_passive(const Kind *kind);
/* With every float in it varied. */
const Kind *kind_active(const Kind *kind);
const Kind *kind_join(const Kind *a, const Kind *b);
/* As kind_join, but passes over the symbols and homes of `hint`, which come from an earlier attempt. */
const Kind *kind_widened(const Kind *kind, const Kind *hint);
/* Whether the two say the same. */
bool kinds_equal(const Kind *a, const Kind *b);
/* Without the symbols and homes that were made at this depth of loops or deeper. */
const Kind *kind_outside(const Kind *kind, int depth);
/* With symbols for its unknown extents and value, so that what is made from it can be compared. */
Kind *kind_named(const Kind *kind, int depth);
/* Keeps classes, and which extents are 1. */
const Kind *kind_general(const Kind *kind);

#endif
