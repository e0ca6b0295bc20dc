/* Brings the routines that need derivatives into the form that differentiation takes, with their results
 * unchanged:
 *
 *   - active calls are direct, have a fixed number of arguments, and pass and return only scalars;
 *   - a call's target and every scalar parameter are registers;
 *   - counted loops are STMT_FOR, and small routines called in loops are inlined;
 *   - for a reverse routine, every block runs to its end.
 */
#ifndef ADJOIN_PREPARE_PREPARE_H
#define ADJOIN_PREPARE_PREPARE_H

#include "analysis/activity.h"

typedef struct {
    bool is_for_reverse;
    Map *reshaped; /* the set of those whose loops and exits are done */
    Diagnostics *diags;
    bool is_plain;
    bool has_hoisted;
    int region_stage;
} Preparation;

/* These two rewrite idioms of the source that would hide a derivative from the analyses. */
void trace_integer_addresses(Function *function);
void widen_byte_loops(Function *function);

/* Makes a head return one local record, whose shadow is then the result's. Comes before any analysis. */
void gather_record_result(Function *head);

/* Takes the next step. If it returns true the program has changed, and must be analysed again. */
bool prepare_step(Preparation *preparation, const Activity *activity);

/* The steps. Those that return a bool say whether they changed anything. */
bool dispatch_indirect_calls(const Activity *activity, Function *function);
bool expand_library_calls(const Activity *activity, Function *function);
bool use_registers(const Analysis *analysis, Function *function);
bool pass_records_by_address(const Analysis *analysis);
bool fix_variadic_calls(const Analysis *analysis, Diagnostics *diags);
bool hoist_holders(const Analysis *analysis, Function *function);
void count_loops(const Analysis *analysis, Function *function, bool is_for_reverse);
void unroll_small_loops(Block *block, bool is_hot);
void inline_small_calls(const Analysis *analysis, Function *function, bool is_for_reverse);
/* For a call that must be inlined whatever its size. */
bool can_inline(const Analysis *analysis, const Stmt *call, const Function *caller);
Block *inlined_call(const Stmt *call);
/* These four are for routines in Fortran. */
void contract_arrays(Function *function);
void follow_shapes(Function *function);
void name_sizes(Function *function);
/* Turns each allocation that its own block frees into a local array. */
bool declare_allocations(Block *block);
/* Whether it loads an integer that never changes, and that may be loaded as soon as the routine starts. */
bool is_hoistable_size(const Expr *expr);

void privatise_scratch(Function *function, bool only_small);
void split_small_aggregates(Function *function, bool is_hot);
/* Comes before a copy by parts: in `a = nodes[a.next]`, one would change where the next comes from. */
void fix_location(Builder *at, Expr *place);
void split_searches(Function *function);
void limit_expression_depth(Function *function);
/* Gives its values if that changed nothing, else NULL. */
const Values *narrow_scopes(Function *function);
void remove_exits(Function *function);
/* Turns returns into breaks from a block around the body; `result` (optional) gets the value. */
void returns_to_breaks(Block *body, Var *result);
/* Puts what follows `if (c) break;` in that branch's other side, where this spares a block its break. */
bool nest_exits(const Stmt *block);
/* Moves a loop's step into its body, after a block that its continues now break from. */
void continues_to_breaks(Stmt *loop);
/* Dissolves the blocks that nothing breaks from. */
void flatten_blocks(Block *block);

#endif
