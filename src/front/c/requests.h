/* What a C++ source asks for through Clad's header, as the shim hands it over. */
#ifndef ADJOIN_FRONT_C_REQUESTS_H
#define ADJOIN_FRONT_C_REQUESTS_H

#include "front/c/tree.h"

/* A function beside a requested one, which is declared under a derivative's name but not defined. */
typedef struct {
    const char *ending;     /* of its name, after the original's */
    const char *definition; /* C++ that passes its arguments on to `@` */
} AstPromise;

/* How the source has a parameter. The last two are pointers in the tree. */
typedef enum { AST_BY_VALUE, AST_BY_REFERENCE, AST_BY_COPY } AstPassing;

typedef struct {
    const char *name; /* of the header's function */
    unsigned options; /* its template arguments, combined */
    AstPosition position;
    int first_line, last_line;  /* between which any compiler's __builtin_LINE lies */
    const char *cause, *remedy; /* of an error, and then the rest is absent; else NULL */

    const char *selection; /* NULL unless it is text */
    long index;            /* -1 unless it is a number */

    const AstDecl *function;
    /* C++ for the type of its address, a comma, and that address. NULL if no other scope can name it. */
    const char *address;
    bool is_from_variable; /* which may lead to another function by the time of the request */
    bool is_method;
    bool borrows_variables;      /* a lambda, whose copies lead to the same ones */
    const AstPassing *passing;   /* for each parameter but the object */
    const AstPromise **promises; /* ends with NULL */
} AstRequest;

/* The lists end with NULL. */
struct AstRequests {
    const AstRequest **all;
    const char **macros; /* that the user has defined */
    bool has_error_model;
    AstPosition misfit_model; /* of a getErrorVal, if none has the right type; else zeroed */
};

#endif
