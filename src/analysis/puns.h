/* Tells a type pun, which loses a derivative, from memory that holds different things at different times. */
#ifndef ADJOIN_ANALYSIS_PUNS_H
#define ADJOIN_ANALYSIS_PUNS_H

#include "analysis/analysis.h"

/* Whether `stmt`, in reading `cell` through `place`, takes the bits of a real of another type. */
bool is_type_pun(const Stmt *stmt, const Expr *place, const Cell *cell);

#endif
