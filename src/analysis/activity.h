/* Activity analysis: what needs a derivative?
 *
 * A value is active if it depends on an independent ("varied") and influences a dependent ("useful"). For
 * independent x and dependent y:
 *
 *     a = x * x;     active
 *     b = x + 1;     varied only: y never sees it
 *     y = a * k;     active; k is useful only
 *
 * Active values and cells get a shadow, which holds the derivative. So does a pointer that may lead to one:
 * its shadow points into the shadow of its target, or is null while its target has none. When unsure, the
 * answer is "active": that costs time, while a wrong "passive" loses a derivative.
 */
#ifndef ADJOIN_ANALYSIS_ACTIVITY_H
#define ADJOIN_ANALYSIS_ACTIVITY_H

#include "analysis/flow.h"

typedef struct {
    Analysis *analysis;
    Spread *varied, *useful; /* for the caller to seed */
    Map *barred;             /* cells that must stay without a shadow */
    Spread *hazardous;       /* may be infinite or NaN in a program that is working as meant */
    bool is_for_reverse;
} Activity;

/* Forgets what an earlier one has set. */
Activity *activity_new(Analysis *analysis);
/* Sets has_shadow on values and cells, and the facts that belong to activity. Keeps shadows already set. */
void activity_settle(Activity *activity);
/* After that, sets `hazardous`, and each statement's `steers` and `is_maskable`. */
void find_sensitive_statements(Activity *activity);

/* Whether reading this floating place gives a derivative. */
bool is_active_read(const Activity *activity, const Expr *place, const StmtFacts *when);
bool is_active_expr(const Activity *activity, const Expr *expr, const StmtFacts *when);
/* Whether a store must set the shadow too, if only to zero. */
bool is_active_store(const Activity *activity, const CellSet *cells, const StmtFacts *when, bool is_varied);
/* Whether storing to this place may put raw bits over a real whose derivative would otherwise live on. */
bool erases_derivative(const Activity *activity, const Expr *place, const StmtFacts *when);
bool is_hazardous(const Activity *activity, const Expr *expr, const StmtFacts *when);
bool has_singular_operation(const Expr *expr);

bool any_has_shadow(const CellSet *cells);
bool all_have_shadows(const CellSet *cells);

#endif
