/* A COMMON block's declarations, in lines that are valid in either source form. */
#ifndef ADJOIN_PRINT_FORTRAN_BLOCKS_H
#define ADJOIN_PRINT_FORTRAN_BLOCKS_H

#include "ir/ir.h"

/* Gives its members names that are not in the set `taken`, and adds them. Empty unless all are numbers or
 * arrays of them. */
const char *print_block_for_include(const SharedBlock *block, Map *taken);

#endif
