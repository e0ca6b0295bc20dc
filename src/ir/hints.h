/* The `$AD` directives that say how to reverse a loop, a call or a region. Any other word is not for us.
 *
 * They are found by source line, so they hold for whatever a pass has made of a statement. */
#ifndef ADJOIN_IR_HINTS_H
#define ADJOIN_IR_HINTS_H

#include "ir/stmt.h"

typedef enum {
    HINT_INDEPENDENT,
    HINT_BINOMIAL,
    HINT_FIXED_POINT,
    HINT_CHECKPOINT,
    HINT_NO_CHECKPOINT,
    HINT_REGION_START,
    HINT_REGION_END,
    HINT_PASSIVE_START,
    HINT_PASSIVE_END,
} HintKind;

typedef struct {
    HintKind kind;
    Span span;
    const char *checkpoints;    /* of HINT_BINOMIAL: the second expression; may be NULL */
    double reduction, residual; /* of HINT_FIXED_POINT; 0 where it gives none */
} Hint;

/* Adds the hints that start lines of a comment, which has lost its markers and starts at `span`. */
void read_hints(SourceFile *file, const char *comment, Span span);

/* Says that a hint holds for the statements that start on this line. */
void place_hint(const Program *program, const Hint *hint, Span span);
bool has_hints(const Program *program);
/* NULL if there is none. */
const Hint *hint_at(const Program *program, Span span);
/* Whether the user has said, of this call or of its routine, that it is to be split. */
bool is_never_checkpointed(const Program *program, const Stmt *call);

#endif
