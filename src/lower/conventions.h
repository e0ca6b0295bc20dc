/* Gives differentiated functions the signatures and brackets that C callers expect. */
#ifndef ADJOIN_LOWER_CONVENTIONS_H
#define ADJOIN_LOWER_CONVENTIONS_H

#include "diff/shadows.h"
#include "diff/signature.h"
#include "diff/transpose.h"

/* Drops a reverse head's result, unless it is to be delivered. Comes before planning. */
void settle_head_result(const Signature *signature, Shadows *shadows, const Sweeps *sweeps);
/* Joins the head's two sweeps into one routine, with each adjoint after its argument. */
void join_head_sweeps(const Signature *signature, Shadows *shadows, const Sweeps *sweeps);
/* Or leaves them as two, for a recording. */
void part_head_sweeps(Signature *signature, Shadows *shadows, const Sweeps *sweeps);

/* A function with a derivative result returns that, and delivers the value through a last argument. Variables
 * that start as zero are set to it. */
void lower_results(const List *functions);

/* Puts one statement before every way out. */
void bracket_function(Function *function, Block *opening, Stmt *closing);
/* Brackets the head with adjoin_enter and adjoin_leave, if any of the functions uses the workspace. */
void bracket_workspace(Function *head, const List *functions);

#endif
