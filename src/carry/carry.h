/* Output that carries the runtime, for builds that link none.
 *
 * The runtime is written once, in C. When adjoin is built, it reads that into IR text. Here the routines that
 * the outputs call, with all that those reach, are printed into one of the outputs, in that file's language.
 * Their linkable names end in a tag of this run, so that the outputs of several runs link together, and with
 * the real library.
 */
#ifndef ADJOIN_CARRY_CARRY_H
#define ADJOIN_CARRY_CARRY_H

#include "base/diagnostics.h"
#include "ir/unit.h"

typedef struct {
    const char *headers, *programs; /* the folders of adjoin.h and of the IR text */
    const char *identity;           /* tells this run from others */
} Cargo;

/* The text of each Unit; NULL after reporting errors. If one needs a routine that cannot be carried, there is
 * a note, and all need the library. */
List *print_with_runtime(const List *units, const Cargo *cargo, Diagnostics *diags);

#endif
