#ifndef ADJOIN_BASE_GENERATED_H
#define ADJOIN_BASE_GENERATED_H

#include <stdbool.h>

/* Whether a source opens with the comment that adjoin's outputs do. `path` may be NULL. */
bool is_generated_source(const char *path);

#endif
