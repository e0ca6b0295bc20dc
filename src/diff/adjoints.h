/* The transpose of one linear statement. */
#ifndef ADJOIN_DIFF_ADJOINTS_H
#define ADJOIN_DIFF_ADJOINTS_H

#include "ir/stmt.h"

/* `is_first`: nothing set the target before, so nothing looks at its adjoint afterwards. */
void emit_transposed_assignment(Builder *at, const Expr *target, const Expr *linear, bool is_first);
/* Adds to the adjoint of each derivative in `linear` its share of `adjoint`. */
void emit_transposed_value(Builder *at, const Expr *linear, Expr *adjoint);

#endif
