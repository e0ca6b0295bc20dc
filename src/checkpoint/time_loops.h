/* What the files of this folder share. */
#ifndef ADJOIN_CHECKPOINT_TIME_LOOPS_H
#define ADJOIN_CHECKPOINT_TIME_LOOPS_H

#include "analysis/affine.h"
#include "checkpoint/checkpoint.h"
#include "ir/hints.h"

/* As runtime/adjoin.h numbers them. */
enum { AS_NEEDED, ALWAYS, FIXED_POINT, IS_REPEATED = 4, IS_FOLLOWED = 8 };
enum {
    IS_RESULT = 1,
    IS_SAVED = 2,
    IS_INPUT = 4,
    IS_OWNER = 8,
    IS_ADJOINT = 16,
    IS_UNKNOWN = 32,
    SIZE_UNIT = 64
};

typedef struct {
    Stmt *forward, *backward;
    const StmtFacts *facts;
    const Hint *hint; /* may be NULL */
    int how;          /* for adjoin_steps */
    List *unknowns;   /* of Var: the derivatives in registers that a fixed point carries */
    const char *obstacle;

    /* From find_trip. */
    List *statements; /* that a trip may run, in callees too */
    Map *callees, *escaping;
} TimeLoop;

/* What is known of the cells that may overlap each other. */
typedef struct {
    int read_from, used_from; /* the start of the first loop that reads them, or has them as state; or 0 */
    int written_until;        /* by calls that run once */
    bool is_result;
    List *loops; /* that read them or have them as state */
} Region;

struct Checkpointing {
    const Signature *signature;
    const Analysis *analysis;
    const Request *request;
    Diagnostics *diags;
    List *loops;       /* of TimeLoop */
    Map *by_forward;   /* statement to its TimeLoop */
    Map *declarations; /* variable to the facts of its declaration, or of its function's first statement */
    Map *natures;      /* see calls.c */
    Map *active_globals;
    Map *results; /* the set of cells that the head must leave as the original does */

    /* From the survey. */
    int earliest;    /* when the first loop starts */
    Region *regions; /* by the id of Cell.region */
    Map *replayed;   /* the set of functions that a replay may call */
    Map *leading;    /* the set of functions from which a time loop is reached */
    Map *moved;      /* the set of local variables that must outlast their scope */
    Map *kept;       /* the set of heap objects whose allocations and releases the runtime must hear of */
    List *passives;  /* the instances without derivatives that are run as often as their callers */
    Map *copies;     /* the set of passive instances that have guards */
};

/* trips.c */

/* Whether a statement is in a loop of its own function. */
bool is_within_loop(const StmtFacts *facts, const Stmt *loop);
void find_trip(const Checkpointing *checkpointing, TimeLoop *loop);
/* Whether a trip may find the object there, or leave it for the next. */
bool is_state(const Checkpointing *checkpointing, const TimeLoop *loop, const Object *object);
/* Whether it is a variable that goes before the head ends. */
bool is_short_lived(const Checkpointing *checkpointing, const Object *object);
/* A function that the statement runs, and whose body is known; else NULL. */
Function *defined_callee(const Stmt *stmt);
bool calls_runtime(const Stmt *stmt, const char *prefix);
/* Whether it takes from the stacks or the workspace, or gets a block that may be kept. */
bool takes_memory(const Stmt *stmt);
/* For the runtime's messages. */
Expr *place_in_source(Span span);

/* calls.c */

/* Whether a replay does without this call, and takes its results from the journal. */
bool runs_once(const Checkpointing *checkpointing, const Stmt *call);
bool is_text_cell(const Cell *cell);
/* Whether it frees a block no sooner than the head ends. */
bool is_deferred_release(const Stmt *call);

/* survey.c: each of these gives the `how` of a guard, or 0 if none is needed. */

int guard_for_write(const Checkpointing *checkpointing, const CellSet *cells, const StmtFacts *when);
int guard_for_read(const Checkpointing *checkpointing, const CellSet *cells);
void report_obstacle(const Checkpointing *checkpointing, const TimeLoop *loop);
bool is_kept_block(const Checkpointing *checkpointing, const Stmt *call);

/* guards.c, with effects.c for calls */

typedef struct {
    const Checkpointing *checkpointing;
    Var *careful, *replaying; /* hold what the runtime says */
    bool is_replayed;         /* the statements at hand may be */
} Guarding;

void guard_block(const Guarding *guarding, Block *block);
/* Each of these goes where the code is known to be careful. */
void emit_guard(Builder *at, Expr *start, int how, Expr *bytes);
void emit_read_guards(const Guarding *guarding, Builder *at, Stmt *stmt);
void guard_statement(const Guarding *guarding, Builder *at, Stmt *stmt);
void guard_call(const Guarding *guarding, Builder *at, Stmt *call);
/* One guard before a loop for all the trips' elements. False if they can't be told from there. */
bool emit_guard_before(Builder *at, const LoopScope *scope, const Expr *place, int how);
/* `kind`, for adjoints of this type. */
int guard_for_adjoints(int kind, const Type *type);
/* Adds guards to a function, and the variables that they test. */
void guard_function(const Checkpointing *checkpointing, Function *function, Guarding *guarding);
void declare_flags(const Guarding *guarding, Function *function);

/* fixed_points.c */

/* Why a loop can't be reversed as a fixed point; NULL if it can, after adding what tells when it has been. */
const char *prepare_fixed_point(const Checkpointing *checkpointing, TimeLoop *loop);
/* Puts the backward loop in the form that repeats one trip. */
void iterate_backward(const TimeLoop *loop, Var *steps);

/* candidates.c */

/* Whether these variables and cells decide which elements of derivatives a block stores to. With
 * `counts_turns`, also whether its trips take turns in a branch that has derivatives. */
bool steers_stores(const Checkpointing *checkpointing, const Block *block, Map *variables,
                   const CellSet *cells, bool counts_turns);

#endif
