/* What the passes decided, and why, for a user who asks. Like the arena, the record is open on one thread. */
#ifndef ADJOIN_BASE_EXPLANATIONS_H
#define ADJOIN_BASE_EXPLANATIONS_H

#include "base/diagnostics.h"

void explanations_open(void);
/* One line for each, in the order of the source, without repeats. */
const char *explanations_close(void);

/* For work that only an explanation needs. */
bool is_explaining(void);
/* Does nothing unless the record is open. */
void explain(Span span, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
