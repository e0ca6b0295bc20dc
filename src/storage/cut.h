/* Chooses what to record, as a minimum cut.
 *
 * On one side is what the backward sweep can't compute again: overwritten memory, values carried round a
 * loop, results of libm. On the other is what it needs. Between them runs the forward sweep's arithmetic, and
 * each value there costs as often as it would be recorded. What lies past the cut is computed again.
 */
#ifndef ADJOIN_STORAGE_CUT_H
#define ADJOIN_STORAGE_CUT_H

#include "analysis/analysis.h"
#include "storage/network.h"

enum { AT_HAND = 0 }; /* in place of a node, for what needs no record at all */

/* The node that a load comes from: AT_HAND, NETWORK_SOURCE, or one of the caller's own. */
typedef int LoadOrigin(const Expr *load, const Stmt *stmt, void *context);

/* For one function, whose values are built. */
typedef struct {
    Network *network;
    LoadOrigin *origin;
    void *context;
    bool knows_liveness; /* else every result of libm is taken to be needed by the forward sweep */
    Map *nodes;          /* of each Value and Expr */
    Map *recent;         /* construct to the expressions met in it */
} Cut;

Cut *cut_new(Network *network, LoadOrigin *origin, void *context);
/* The backward sweep needs what an expression of `stmt` takes from the forward sweep. */
void cut_need(const Cut *cut, const Expr *expr, const Stmt *stmt, bool is_exact);
/* The same for each of a statement's own expressions. `forward` is the statement that they speak of. */
void cut_need_all(const Cut *cut, const Stmt *stmt, const Stmt *forward);
/* Of a Value or an Expr, once the network is solved. BEFORE_CUT if it was never met. */
CutSide cut_side(const Cut *cut, const void *key);

/* Whether an operation gives the same bits however it is compiled. */
bool is_exact_operation(const Expr *expr);
/* Whether an operand must have the forward sweep's very bits; `is_exact` says that of the result. */
bool is_operand_exact(const Expr *expr, int index, bool is_exact);

#endif
