/* What the user asked to have differentiated. */
#ifndef ADJOIN_DIFF_REQUEST_H
#define ADJOIN_DIFF_REQUEST_H

#include "base/containers.h"
#include "diff/naming.h"

typedef enum { MODE_TANGENT, MODE_REVERSE } Mode;

/* One entry of -head, as written: no name has been looked up yet. */
typedef struct {
    const char *module;  /* NULL if unqualified */
    const char *routine; /* NULL for a root of the call graph */
    const char *tag;     /* NULL if none */
    /* Each item is a List of strings: a variable, then its components. Each may be followed by extents, which
     * start with their opening bracket. An empty list means all that qualify.
     */
    List *dependents, *independents;
    const List *measured;      /* more such items, of which only the extents count */
    const List *inherited;     /* of Listing: what its callers list besides. See diff/envelopes.h. */
    struct Function *function; /* the routine itself, if there is no need to look it up */
    bool is_implied;           /* by those alone, so the user has not asked for it */
} Head;

enum { MOST_DIRECTIONS = 1 << 16 };

/* How many derivatives each real has. */
typedef struct {
    int stride;                 /* the room for them, nbdirsmax; 0 without -multi */
    bool is_fixed;              /* that is their number too, so no argument gives it */
    bool is_assumed;            /* the user has not said, so any other number is refused */
    const char *source;         /* the DIFFSIZES file that gave the stride; may be NULL */
    const char *fortran_source; /* the line by which Fortran output can see that file; may be NULL */
} Directions;

/* The uncertainties for -estimate-error. The kinds are numbered as in adjoin.h. */
typedef struct {
    enum { ERROR_NONE, ERROR_ROUNDING, ERROR_SINGLE, ERROR_INPUT, ERROR_OWN } kind;
    double delta;         /* of each input */
    const char *function; /* the user's own */
} ErrorModel;

typedef enum { HESSIAN_NONE, HESSIAN_WHOLE, HESSIAN_PRODUCT, HESSIAN_DIAGONAL } HessianForm;

typedef struct {
    Mode mode;
    List *heads; /* of Head; if empty, a root of the call graph is chosen */
    Naming naming;
    bool fixes_interface;       /* what a head lists has a derivative, even one that is always zero */
    bool is_all_active;         /* so has every real argument and global, whatever is listed */
    bool keeps_types;           /* a derivative has all the members of its primal */
    List *specialised_routines; /* of strings: these, or "%all%", get a derivative for each kind of call */
    bool is_matrix, is_sparse;  /* the user calls a routine that gives the whole Jacobian */
    bool is_repeated;           /* that may take more than one pass */
    const List *copied;         /* of names: what is put back between passes. See matrix/repeats.h. */
    bool needs_guards;          /* likewise */
    bool estimates_error;       /* or it gives a sum for each row: see diff/roundings.h */
    ErrorModel error_model;
    HessianForm hessian;          /* or second derivatives, from a derivative of the adjoint */
    bool is_differentiated_again; /* it is that adjoint */
    bool is_of_derivative;        /* its head is an earlier derivative, whose own results are not wanted */
    bool adds_to_adjoints;        /* of independents in memory, even where their extents are known */
    bool with_value;
    bool is_recorded;        /* the sweeps are two routines, and the backward one may be repeated */
    bool runs_in_full;       /* delivers values too, but keeps the signature of an adjoint that does not */
    bool is_for_fortran;     /* some of the output is, and must say which of its parameters may overlap */
    bool is_plain;           /* statement by statement, with none of the steps that only gain speed */
    bool takes_differences;  /* of routines with neither source nor rule */
    bool is_profiled;        /* the runtime can tell which line stores how much */
    bool splits_calls;       /* no call is checkpointed unless a directive says so */
    List *split_routines;    /* of strings: the same for these */
    List *descriptions;      /* of black boxes: see rules/boxes/boxes.h */
    bool has_no_checkpoints; /* since a derivative is made of this one, or it is made of one that has state */
    bool adds_threads;       /* to fused loops that the source runs on one */
    bool has_context;        /* a main program is to check the derivatives: see context/context.h */
    bool is_tapenade;        /* adjoin runs under that name, in a build that was made for Tapenade */
    bool omits_callees;      /* even so, only heads get derivatives that drivers can call */
    Directions directions;
} Request;

/* Names the routine that the user calls, and its file, where `is_matrix`. */
static inline const char *wrapper_pattern(const Request *request)
{
    static const char *const patterns[] = {"%_jac", "%_hes", "%_hvp", "%_hdiag"};
    return request->estimates_error ? "%_err" : patterns[request->hessian];
}

#endif
