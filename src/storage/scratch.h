/* Finds room for scratch arrays, which loops declare anew on every trip. */
#ifndef ADJOIN_STORAGE_SCRATCH_H
#define ADJOIN_STORAGE_SCRATCH_H

#include "ir/stmt.h"

/* Where the first loop to touch a zeroed array adds to each element once, sets the elements instead. */
void skip_zeroing(Function *function);
/* Allocates the large ones once, outside their loops. Those that are never in use together share a block. */
void place_scratch(Function *function, bool is_head);

#endif
