/* Calls of routines without source that have a rule. Nothing here knows of any one library.
 *
 * A library's table sets Function.rule. The rule says, for each argument, whether it is read or written, and
 * whose derivatives flow into it, so the analyses see exact effects in place of a gap. diff/ruled.h then puts
 * a call of the library's own derivative routine beside the original call:
 *
 *     tangent    keep old values;  original;  tangent routine
 *     forward    keep old values;  original;  keep the values that are overwritten later
 *     backward   backward routine
 *
 * A derivative routine gets a null shadow for whatever is passive. It gets only the values that the rule says
 * it needs: by address if they are still there, and otherwise packed on the stack of arrays, by
 * adjoin_push_runs. It pops those: first the values on exit, last operand first, and then those on entry.
 *
 * A step may be recorded again, and a tape swept twice. So a forward routine writes no adjoint and keeps all
 * that it has on the runtime's stacks, and a backward one does not change what it pops, nor push anything.
 */
#ifndef ADJOIN_ANALYSIS_RULED_H
#define ADJOIN_ANALYSIS_RULED_H

#include "analysis/activity.h"
#include "analysis/pointers.h"

typedef struct CallRule CallRule;
typedef struct RuledCall RuledCall;

/* An argument, or the result. A scalar may come by value or by address; a real one that is written counts as
 * an array. */
typedef struct {
    const char *name;
    const Type *type; /* of its numbers; NULL takes whatever the call gives */
    bool is_array;
    bool is_read, is_written;
    unsigned sources; /* a bit for each operand whose derivative on entry flows into what this one becomes */
    bool is_lone;     /* it is one number, though it counts as an array */
} RuleOperand;

/* The derivative of `output` needs the value of `operand`. */
typedef struct {
    int output, operand;
    bool is_on_exit;
    unsigned if_any; /* only if one of these operands has a derivative; 0 means always */
} RuleNeed;

/* The elements of an array operand: `count` runs of `length`, whose starts are `stride` apart. They may take
 * in more than the routine touches, but no more than the array has. A negative count or length means none. */
typedef struct {
    Expr *length, *count, *stride;
} Runs;

struct CallRule {
    const char *name;
    int arguments; /* a call may have more, such as the lengths of strings, and those are ignored */
    int count;     /* of operands: the arguments, and then the result if there is one */
    RuleOperand *operands;
    List *needs; /* of RuleNeed */
    /* It has no effect beyond its arguments. A call may then be dropped if nothing uses what it writes, and
     * run again when a step is replayed. */
    bool is_pure;
    const void *row; /* for these functions: */

    /* Gives new expressions, in terms of the values of scalar operands. False if the extent is not known. */
    bool (*extent)(const RuledCall *ruled, int index, Runs *runs);
    /* Emits the one call of the tangent or backward routine, from copies of the uses. May return NULL. */
    Stmt *(*derive)(Builder *at, const RuledCall *ruled, bool is_reverse);
    /* Optional. Changes an active call in place, into that of a tangent or forward routine. */
    void (*redirect)(Stmt *call, const RuledCall *ruled, bool is_reverse);
    /* Optional. Takes the place of solve_ruled_call, for a rule that is made to fit one call. Whoever
     * linearises that call settles its uses. */
    void (*solve)(Solver *solver, Stmt *call);

    /* Of a routine of MPI, which has only operands and `extent` from here: see analysis/messages.h. */
    const struct MessageRoutine *message;
};

/* An operand of one call. */
typedef struct {
    Expr *place; /* stands for what it holds: the argument itself, or a variable with its cells */

    /* Filled in by settle_uses. */
    bool is_wanted;      /* the derivative routine must set its derivative; otherwise it must not */
    bool has_derivative; /* it is wanted, or its derivative flows into one that is */
    /* Its value is needed. That of an operand which is only read counts as one on exit. */
    bool is_needed_on_entry, is_needed_on_exit;

    /* Filled in by linearising. A scalar's value is on entry if it is read, and a character's is its code. */
    Expr *address;  /* NULL unless it comes by address */
    Expr *value;    /* NULL for an array, and for a scalar that is only written and not needed */
    Expr *shadow;   /* the address of its derivative; NULL if it has none */
    bool has_parts; /* a black box's structure, which is guarded a component at a time */
    bool is_lost;   /* by the planner: its value on exit is gone by the backward sweep */
    bool is_kept;   /* by the planner: its value on exit goes on the stack */
} OperandUse;

struct RuledCall {
    const CallRule *rule;
    OperandUse *uses;
    Stmt *derivative; /* the call of the tangent or backward routine, once linearised; may be NULL */
    bool has_kept_entries;
    const char *obstacle; /* why a replay could not make the call again; may be NULL */
    bool is_followed;     /* of a call of MPI, once linearised */
};

/* NULL unless it is a call of a routine with a rule, whose arguments fit that rule. */
const CallRule *call_rule(const Stmt *stmt);
/* An argument that comes by address, as a pointer to its operand's type; NULL if it is none. */
Expr *operand_pointer(const RuleOperand *operand, const Expr *argument);

/* The rank that a routine's rule gives its dummy: 0 or 1; -1 if it has no rule for that. */
int ruled_rank(const Function *callee, int position);

/* The cells of this type that an argument leads to. */
const CellSet *operand_cells(Solver *solver, bool is_array, Expr *argument, const Type *type);
/* Sets the facts' `ruled`, and their effects and moves. */
void solve_ruled_call(Solver *solver, Stmt *call);
void settle_uses(const Activity *activity, const Stmt *call);

/* NULL unless it is such a call, or a call that was added for one. */
static inline RuledCall *stmt_ruled(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && stmt->facts ? stmt->facts->ruled : NULL;
}

#define FOR_EACH_USE(use, ruled)                                                                             \
    for (int use##_index = 0; use##_index < (ruled)->rule->count; use##_index++)                             \
        for (OperandUse *use = &(ruled)->uses[use##_index]; use; use = NULL)

#endif
