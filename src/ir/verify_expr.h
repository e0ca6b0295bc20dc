/* The verifier's typing rules for expressions. */
#ifndef ADJOIN_IR_VERIFY_EXPR_H
#define ADJOIN_IR_VERIFY_EXPR_H

#include "ir/ir.h"

/* What is wrong with a node whose operands are all there and sound, or NULL. */
const char *expr_node_fault(const Expr *expr);

#endif
