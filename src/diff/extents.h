/* The number of elements that a head gives an array, as in `f(y[m])/(x[2*p.n + 1])`. */
#ifndef ADJOIN_DIFF_EXTENTS_H
#define ADJOIN_DIFF_EXTENTS_H

#include "diff/signature.h"

/* `text` is what stands between the brackets. Returns a ptrdiff_t in terms of the head's parameters and of
 * globals; NULL after reporting errors. */
Expr *resolve_extent(const Signature *signature, const Analysis *analysis, const char *text,
                     Diagnostics *diags);

#endif
