/* Turns gotos into the IR's structured statements, for any front end. */
#ifndef ADJOIN_IR_STRUCTURE_H
#define ADJOIN_IR_STRUCTURE_H

#include "ir/ir.h"

/* Removes every STMT_GOTO and STMT_LABEL from the body. No goto may enter a STMT_FOR, the `other` block of a
 * loop, or the scope of an array of unknown length. */
void structure_gotos(Function *function);

#endif
