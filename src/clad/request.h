/* One of Clad's requests, with its selection resolved. */
#ifndef ADJOIN_CLAD_REQUEST_H
#define ADJOIN_CLAD_REQUEST_H

#include "front/c/requests.h"
#include "ir/stmt.h"

/* These two are as in runtime/clad/Differentiator. */
typedef enum {
    CLAD_TANGENT,
    CLAD_PARTIALS,
    CLAD_GRADIENT,
    CLAD_JACOBIAN,
    CLAD_HESSIAN,
    CLAD_ESTIMATE
} CladKind;
enum { CLAD_ORDER_BITS = 0xFF, CLAD_VECTOR_MODE = 1 << 8, CLAD_DIAGONAL_ONLY = 1 << 9 };

/* An independent. */
typedef struct {
    int position; /* of a parameter, counting the object */
    List *fields; /* of Field: the way to a member; may be empty */
    bool is_indexed;
    long first, count; /* 0 and 1 unless it is */
    const Type *type;  /* of the parameter or member; of what it refers to, for a reference */
} Choice;

typedef struct {
    const AstRequest *syntax;
    Span span;
    CladKind kind;
    int order;
    Function *function;
    List *choices; /* in the order of the parameters */
    bool has_error_model;

    Function *marked; /* for an estimate: see clad/terms.h */

    /* Once it is answered. */
    Function *adapter;
    const List *functions; /* all that were generated for it */
} CladRequest;

/* NULL after reporting errors. */
CladRequest *clad_request(const AstRequest *syntax, Function *function, Diagnostics *diags);
/* Fills in its choices; false after reporting errors. */
bool resolve_selection(CladRequest *request, Diagnostics *diags);
bool have_one_answer(const CladRequest *a, const CladRequest *b);

AstPassing passing_at(const CladRequest *request, int position);
/* NULL if that parameter is not selected. */
const Choice *choice_at(const CladRequest *request, int position);
/* Whether a parameter is a pointer to numbers in the source, and so has a matrix in a Jacobian. */
bool is_array_at(const CladRequest *request, int position);
bool holds_reals(const Type *type);
/* As Port has it. */
const char *choice_path(const Choice *choice);
/* What Clad adds to the original's name, to name the derivative. */
const char *clad_ending(const CladRequest *request);

#endif
