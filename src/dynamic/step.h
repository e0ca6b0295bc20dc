/* A specialised program: what specialise/ makes of the source, and derive/ differentiates.
 *
 * Every operand is an *atom*, a variable or a constant, and has its kind. Control flow is STMT_IF, and
 * STMT_LOOP whose only exit is a last statement `if stop, break, end`. A variable is assigned once, in a
 * block that holds all its uses, unless it `is_mutable`. A statement that `is_guarded` has effects, or may
 * fail on purpose.
 *
 * A derivative has the shape of its value: a structure's or object's is a structure, a cell array's a cell
 * array, and a handle's the structure of what it captures. Adjoints are paired with tangents by
 * real(sum(a .* d)), so nothing is conjugated and no imaginary part need be dropped until the end.
 */
#ifndef ADJOIN_DYNAMIC_STEP_H
#define ADJOIN_DYNAMIC_STEP_H

#include "diff/request.h"
#include "dynamic/kinds/kind.h"

/* For a tangent, `code` gives a term of the target's from those of the sources, which it finds in `inputs`.
 * For an adjoint, it gives a term of its one source's from the target's. */
typedef struct {
    List *sources; /* of varied atoms */
    List *inputs;  /* of Var */
    Block *code;
    Expr *result;
} LinearMap;

typedef struct Instance Instance;

typedef enum {
    STEP_MAPPED,
    STEP_READ,  /* of a chain, or a whole atom. If that is passive, the derivative starts here as zero. */
    STEP_STORE, /* to a chain, whose links have the kinds that they had before */
    STEP_CALL,  /* `target` = `value`(`arguments`). Without an instance, that handle is the forward sweep or
                   the  tangent, and `limit` the backward sweep. */
    STEP_READ_GLOBAL,
    STEP_WRITE_GLOBAL,
    STEP_REFUSED, /* an error if the derivative is needed, or if there is no target */
} StepForm;

/* A statement without one is passive. */
typedef struct Step {
    StepForm form;
    List *maps;
    int first_new; /* the first link of a store that may not exist yet; -1 if all do */
    Instance *callee;
    const Diagnostic *refusal;
    bool is_precaution; /* a rule has that for a form of call which the source may never make */
} Step;

/* A function for arguments of certain kinds. Each varied parameter and result has a derivative. */
struct Instance {
    Routine *routine;
    const Routine *source; /* NULL for a head */
    List *given;           /* of Kind: the arguments that it was asked for */
    bool is_open, is_reentered;
};

typedef struct {
    Mode mode;
    List *instances;           /* the head first */
    List *copies;              /* of Routine: local functions that are called, or that handles lead to */
    List *active_globals;      /* of Var */
    bool is_wide;              /* a tangent in many directions: see derive/wide.h */
    bool has_private_state;    /* persistent variables, whose copies may differ from the originals */
    bool has_imaginary_unit;   /* so a result may be real where its derivative is not */
    const char *global_suffix; /* makes the name of such a global into that of its derivative */
} Specialised;

#endif
