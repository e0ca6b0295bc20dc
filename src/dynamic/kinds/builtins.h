/* What is known of the interpreter's own functions, apart from their derivatives. */
#ifndef ADJOIN_DYNAMIC_KINDS_BUILTINS_H
#define ADJOIN_DYNAMIC_KINDS_BUILTINS_H

#include "dynamic/kinds/kind.h"

typedef enum {
    IS_FLAT = 1,       /* its derivative is zero wherever it has one */
    IS_QUERY = 2,      /* looks at no element */
    HAS_EFFECTS = 4,   /* so a call is never moved or dropped */
    KEEPS_REAL = 8,    /* gives reals if it gets them */
    GIVES_REAL = 16,   /* whatever it gets */
    KEEPS_WHOLE = 32,  /* likewise, of whole numbers */
    GIVES_WHOLE = 64,  /* likewise */
    KEEPS_CLASS = 128, /* rearranges its first argument, of whatever class */
    MAY_BE_SPARSE = 256,
    TAKES_ANY_NUMBER = 512, /* of arguments */
    NEVER_RETURNS = 1024,
} Trait;

typedef struct {
    const char *names;
    Shape (*shape)(const List *arguments); /* of its only result; may be NULL */
    Class class;                           /* CLASS_FLOAT stands for that of arithmetic on the arguments */
    unsigned traits;
} Builtin;

/* NULL if nothing is known. */
const Builtin *find_builtin(const char *name);
bool builtin_has(const char *name, unsigned traits);

/* The passive kinds of a call's results, of which there is at least one. The arguments are Exprs. */
List *infer_call(const char *name, const List *arguments, int results);

/* The parts of infer_call. The first gives NULL if it can't tell the result's value. */
const Kind *fold_call(const char *name, const List *arguments);
const Kind *kind_concatenated(int dimension, const List *arguments);
Kind *kind_row(Class class, const Amount *entries, int count);
const Kind *kind_range(const List *arguments);

Shape shape_of_scalar(const List *arguments);
Shape shape_of_first(const List *arguments);
Shape shape_of_elementwise(const List *arguments);
Shape shape_of_filled(const List *arguments);
Shape shape_of_reshaped(const List *arguments);
Shape shape_of_tiled(const List *arguments);
Shape shape_of_permuted(const List *arguments);
Shape shape_of_squeezed(const List *arguments);
Shape shape_of_transposed(const List *arguments);
Shape shape_of_reduced(const List *arguments);
Shape shape_of_averaged(const List *arguments);
Shape shape_of_deviation(const List *arguments);
Shape shape_of_extreme(const List *arguments);
Shape shape_of_dot(const List *arguments);
Shape shape_of_differences(const List *arguments);
Shape shape_of_transform(const List *arguments);
Shape shape_of_product(const List *arguments);
Shape shape_of_left_division(const List *arguments);
Shape shape_of_right_division(const List *arguments);
Shape shape_of_kronecker(const List *arguments);
Shape shape_of_diagonal(const List *arguments);
Shape shape_of_spaced(const List *arguments);
Shape shape_of_sparse(const List *arguments);
Shape shape_of_found(const List *arguments);
Shape shape_of_row(const List *arguments);
Shape shape_of_matrix(const List *arguments);
Shape shape_of_last(const List *arguments);
Shape shape_of_second(const List *arguments);

#endif
