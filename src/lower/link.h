/* Sorts the generated functions into files, with whatever else they need, so that those link beside the
 * original's object files.
 *
 * Linkable state is shared with the original. Passive routines are copied, as NAME_nodiff, unless they keep
 * state of their own that no derivative touches: then the original is called. Private state that derivatives
 * do touch is copied, if the head sets it before use or nothing outside the head's call tree writes it.
 * Otherwise the output takes the place of that whole file.
 */
#ifndef ADJOIN_LOWER_LINK_H
#define ADJOIN_LOWER_LINK_H

#include "diff/shadows.h"
#include "ir/unit.h"
#include "lower/copying.h"

typedef struct {
    Program *program;
    const List *shadows;     /* of Shadows: one for each mode */
    Map *head_shadows;       /* each head to those of its mode */
    const List *heads;       /* NULL if the program is only printed back */
    const List *functions;   /* generated, callees first */
    Naming naming;           /* its routine pattern sets this output apart from others */
    const char *single_name; /* of the one output file; NULL for a file for each input */
    Diagnostics *diags;
    Language language; /* of the output */
    bool is_split;     /* into a file for each module and linkable routine */
    Copying copying;
    /* Under -context: those of the heads that stand in for their origins, and the files in C that call them.
     */
    const List *harnesses, *callers;
    bool hides_shadows; /* of globals, which the caller of a matrix never sees */
    List *stale;      /* gets the globals of C++ that the output could share only by including their source */
    bool is_attached; /* the output for the first input: see ir/unit.h */
    bool has_rows;    /* the heads take derivatives in many directions */
    bool is_recorded; /* they are the two sweeps of each adjoint */
    bool returns_value;     /* an adjoint returns what its origin does */
    bool is_for_check;      /* the one head is the harness of -check */
    bool has_implied_heads; /* see diff/envelopes.h */
} LinkInput;

/* A name that the output of another mode does not have. */
static inline const char *name_in_output(const LinkInput *input, const char *name)
{
    return named_by(input->naming.routine, name);
}

static inline const char *copied_module_name(const LinkInput *input, const char *name)
{
    return named_by(input->naming.module, name);
}

/* The pattern that a head's name follows. Passive copies may stand among the heads. */
static inline const char *head_pattern(const LinkInput *input, const Function *head)
{
    const Shadows *shadows = input->head_shadows ? map_get(input->head_shadows, head) : NULL;
    return shadows ? shadows_naming(shadows)->routine : input->naming.copy;
}

/* A List of Unit; NULL after reporting errors. */
List *link_units(const LinkInput *input);

#endif
