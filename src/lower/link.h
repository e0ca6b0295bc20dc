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

typedef struct {
    Program *program;
    Shadows *shadows;
    const List *heads;       /* NULL if the program is only printed back */
    const List *functions;   /* generated, callees first */
    const char *suffix;      /* of this mode */
    const char *single_name; /* of the one output file; NULL for a file for each input */
    Diagnostics *diags;
    Language language; /* of the output */
} LinkInput;

/* What the name of a module's copy ends with. */
static inline const char *module_suffix(const LinkInput *input)
{
    return g_str_has_suffix(input->suffix, "v") ? "_diffv" : "_diff";
}

/* A List of Unit; NULL after reporting errors. */
List *link_units(const LinkInput *input);

#endif
