/* The C front end: source files in, one linked program out. */
#ifndef ADJOIN_FRONT_C_READ_H
#define ADJOIN_FRONT_C_READ_H

#include "ir/ir.h"

/* What an attached input asks for through Clad's header. */
typedef struct {
    const struct AstRequests *syntax; /* NULL if nothing, and then the program is empty */
    Map *functions;                   /* each AstRequest to its Function, if it has one */
    List *undissolved; /* the functions that the caller is still to pass to dissolve_abstractions */
} FoundRequests;

typedef struct {
    const char *path;
    List *options;   /* of strings, for the preprocessor and parser: -I, -D, -U, -std, -isystem, -include */
    bool has_openmp; /* the user has said so */
    bool is_cxx;
    bool is_included; /* the output will include it, and so can share its private globals */
    bool is_attached; /* the output will be compiled as part of it, and so can share its private globals */
    /* Of strings: the names of the heads. Of C++, only what they reach is lowered whole; without any, all is.
     */
    const List *heads;
    const struct AstFile *tree; /* NULL unless parse_ahead has made it */
    FoundRequests *requests;    /* to fill in, if it is attached */
    /* Some of the standard library's bodies are left out, to save time. If one turns out to be needed, read_c
     * clears this and `tree`, and gives NULL with no error. */
    bool is_skimmed;
} SourceInput;

/* Gives the input its tree, which then serves any number of jobs, on any thread, while this arena is open.
 * Needs a deep stack. False after reporting errors. */
bool parse_ahead(SourceInput *input, const char *shim, Diagnostics *diags);

/* `inputs` holds SourceInput. `shim` is the path of the module that wraps Clang, loaded on first use. The
 * result has no gotos left. NULL after reporting errors. */
Program *read_c(const List *inputs, const char *shim, Diagnostics *diags);

#endif
