/* The C front end: source files in, one linked program out. */
#ifndef ADJOIN_FRONT_C_READ_H
#define ADJOIN_FRONT_C_READ_H

#include "ir/ir.h"

typedef struct {
    const char *path;
    List *options;   /* of strings, for the preprocessor and parser: -I, -D, -U, -std, -isystem, -include */
    bool has_openmp; /* the user has said so */
    bool is_cxx;
    bool is_attached; /* the output will be compiled as part of it, and so can share its private globals */
    /* Of strings: the names of the heads. Of C++, only what they reach is lowered whole; without any, all is.
     */
    const List *heads;
    const struct AstFile *tree; /* NULL unless parse_ahead has made it */
} SourceInput;

/* Gives the input its tree, which then serves any number of jobs, on any thread, while this arena is open.
 * Needs a deep stack. False after reporting errors. */
bool parse_ahead(SourceInput *input, const char *shim, Diagnostics *diags);

/* `inputs` holds SourceInput. `shim` is the path of the module that wraps Clang, loaded on first use. The
 * result has no gotos left. NULL after reporting errors. */
Program *read_c(const List *inputs, const char *shim, Diagnostics *diags);

#endif
