/* -estimate-error: every real that the program computes and stores is a source of error.
 *
 *     v = a * b;      becomes      rounded = a * b;  v = rounded;
 *
 * `rounded` counts as an independent, and the backward sweep gives the runtime its value and its adjoint.
 */
#ifndef ADJOIN_DIFF_ROUNDINGS_H
#define ADJOIN_DIFF_ROUNDINGS_H

#include "analysis/activity.h"

/* A new variable that holds one such value. */
Expr *emit_rounded(Builder *at, const char *name, Expr *value);
/* Gives each such value a variable that `is_rounded`. */
void mark_roundings(Function *function);
/* Makes those variables varied. */
void seed_roundings(const Activity *activity);

#endif
