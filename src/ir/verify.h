/* Checking that a function keeps the promises of ir.h and ops.h, in linear time. Qualifiers are overlooked.
 */
#ifndef ADJOIN_IR_VERIFY_H
#define ADJOIN_IR_VERIFY_H

#include "ir/ir.h"

/* NULL if the function is sound, else its first fault, after the position of the statement. */
const char *ir_verify(const Function *function);

/* The same, with the position apart from the fault. */
const char *ir_find_fault(const Function *function, Span *position);

/* NULL if a global's initial value is sound, else its fault. */
const char *ir_verify_global(const Var *global);

#endif
