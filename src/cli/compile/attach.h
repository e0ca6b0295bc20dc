/* Runs a compiler's command so that it reads generated text after some of its sources.
 *
 * No compiler has an option for that, so each of those is replaced by a temporary copy that ends with an
 * #include. The copy keeps the source's name, in the compiler's messages and in all that it writes.
 */
#ifndef ADJOIN_CLI_COMPILE_ATTACH_H
#define ADJOIN_CLI_COMPILE_ATTACH_H

#include "base/diagnostics.h"
#include "cli/compile/headers.h"

typedef struct {
    const Headers *headers; /* of the source */
    const char *name, *text;
    List *dependencies; /* the paths of what else the text was made from */
} Attachment;

/* The options that go before and after the user's. */
typedef struct {
    List *before, *after;
} Additions;

/* Fills in the one attachment while the compiler is already reading its source, which takes about as long.
 * The text then comes through a pipe. False makes the compiler fail. */
typedef struct {
    bool (*fill)(void *context);
    void *context;
} LateText;

/* Whether the command reads each file once, which a cache in front of the compiler does not. */
bool can_take_late_text(const Invocation *invocation);

/* `late` may be NULL. `sources` holds the Headers of all the command's sources. Gives the compiler's status
 * as from waitpid, or -1 after reporting an error. */
int run_attached(const Invocation *invocation, Additions additions, const List *sources,
                 const List *attachments, const LateText *late, Diagnostics *diags);

#endif
