/* The private variables of loops whose trips are shared out. */
#ifndef ADJOIN_PARALLEL_PRIVATES_H
#define ADJOIN_PARALLEL_PRIVATES_H

#include "ir/ir.h"

/* With `is_orphaned`, each thread calls the function, so all its locals are private. */
void privatise_in_trips(Function *function, bool is_orphaned);

#endif
