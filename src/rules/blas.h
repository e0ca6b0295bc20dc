/* The rules of BLAS, CBLAS and LAPACK routines, from the table in runtime/blas/routines.h. */
#ifndef ADJOIN_RULES_BLAS_H
#define ADJOIN_RULES_BLAS_H

#include "ir/ir.h"

/* Gives a rule to each such routine that the program calls and does not define. */
void attach_blas_rules(const Program *program);
/* Whether it has no source, and the table has a routine of its name. */
bool is_blas_routine(const Function *function);
/* Why a routine that is named like one of these has no derivative; NULL for any other. */
const char *blas_obstacle(const Function *callee);

#endif
