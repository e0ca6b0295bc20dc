/* Says how the heads come to the line of an error, and moves one that is in a library's header to the user's
 * call. It goes by lines alone, so it holds whatever has been inlined. */
#ifndef ADJOIN_BASE_CHAINS_H
#define ADJOIN_BASE_CHAINS_H

#include "base/diagnostics.h"

/* A routine, with the shortest way to it. */
typedef struct Reached {
    const char *name;
    Span start;
    int last_line;
    bool is_library;
    bool is_suspect;              /* preferred to other instances of its template */
    const struct Reached *caller; /* NULL for a head */
    Span call;
} Reached;

/* Once, when all the messages are in. */
void add_call_chains(Diagnostics *diags);

#endif
