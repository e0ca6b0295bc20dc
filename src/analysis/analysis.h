/* What a head's call tree does: which memory each place may be, what flows where, and in what order.
 *
 * Each call gets its own copy of the callee, an instance, so one routine can be told apart in its different
 * uses while the analyses themselves need no notion of context. Recursion shares an instance, as does every
 * call once the tree has outgrown a budget. Every answer errs towards "may".
 */
#ifndef ADJOIN_ANALYSIS_ANALYSIS_H
#define ADJOIN_ANALYSIS_ANALYSIS_H

#include "analysis/library.h"
#include "analysis/memory.h"
#include "analysis/values.h"

/* A transfer of one scalar: an assignment, an argument or a result. */
typedef struct {
    Expr *target, *source;
} Move;

/* A transfer of one kind of scalar within a record, or within a block of memory. */
typedef struct {
    const CellSet *to, *from;
} Copy;

/* A stretch of the timeline, inside the loop whose stretch is `outer`. */
typedef struct Period {
    int earliest, latest;
    const struct Period *outer;
} Period;

typedef struct StmtFacts {
    const Stmt *stmt; /* that they were found for */
    Function *function;
    Stmt *parent; /* NULL in the function's outermost block */
    List *moves;  /* of Move */
    List *copies; /* of Copy */

    /* For calls. */
    List *callees;                 /* instances, or library functions reached through a pointer */
    List *callbacks;               /* instances that a routine without source may call */
    bool may_call_unknown;         /* through a pointer from outside */
    const CellSet *reads, *writes; /* by a routine without source */
    const CellSet *clobbers;  /* what it may change besides: linkable globals, and memory that it frees */
    const CellSet *block;     /* the positions that it allocates or frees */
    const CellSet *old_block; /* those that it reallocates */
    const Type *element;      /* of the memory that it copies, fills, sorts or reads into */
    struct RuledCall *ruled;  /* NULL unless the routine has a rule: see analysis/ruled.h */
    Value *wire;              /* NULL unless it is a call of MPI that moves data: see analysis/messages.h */

    /* Some run of statement a may precede some run of b only if a.earliest < b.latest. */
    int earliest, latest;
    Period own; /* on one trip of every loop around it; zeroed in an instance that several calls share */
    bool is_repeated;
    bool is_frozen;    /* it is a frozen call, or beneath one */
    double weight;     /* a guess at how often it runs */
    const Stmt *guard; /* the innermost branch around it, in its function or a caller */
    int node;

    /* Filled in by activity analysis. */
    bool is_active;   /* has a derivative statement */
    bool steers;      /* its result decides a branch or an integer, so it must be computed as written */
    bool is_maskable; /* a branch may discard its result */
} StmtFacts;

typedef struct {
    Values *values;
    List *statements; /* at any depth */
    List *entries;    /* a place for each parameter */
    Expr *result;     /* a place for the result; NULL if there is none */
    Var *rest;        /* stands for a variadic function's further arguments */
    Function *caller; /* the first one found */
    int call_sites;
    bool is_callback, is_frozen;
    const CellSet *writes; /* its own and its callees' */
    int earliest, latest;

    bool is_active; /* filled in by activity analysis: needs a derivative version */
} FunctionFacts;

/* Memory that gets cells even if the code never touches it: these variables, through these members. */
typedef struct {
    List *variables; /* parameters of the head, and globals */
    List *fields;
} Shown;

typedef struct {
    Program *program;
    Function *head;
    List *functions; /* instances; the head first, and each after its first caller */
    List *active;    /* filled in by activity analysis: those that need derivatives, callees first */
    Map *facts;      /* instance to FunctionFacts */
    Memory *memory;
    Cell *outside; /* the state that routines without source keep between calls */
    struct Graph *graph;
    Pool *pool;
    Shown shown;
    List *messages, *wires; /* the calls that have a wire, and those Values */
    bool has_stand_ins;     /* see rules/own.h */
} Analysis;

enum { TIME_ENTRY = 0, TIME_EXIT = G_MAXINT - 1 };

/* `head` is an instance, from function_copy. Calls in it are redirected to instances as they are found. */
Analysis *analyse(Program *program, Function *head);
Analysis *analyse_showing(Program *program, Function *head, Shown shown);
/* For one that is out of date. The instances must be analysed again before their labels or facts are read. */
void analysis_release(Analysis *analysis);

FunctionFacts *facts_of(const Analysis *analysis, const Function *function);
/* The positions that a pointer, as it stood when analysed, may point to. */
const CellSet *pointer_targets(const Expr *pointer);
/* A test for expr_any. */
bool is_pointer_to_integer(const Expr *expr, const void *unused);
/* The cells that a statement may write, at any depth and through calls. */
const CellSet *stmt_writes(const Analysis *analysis, const Stmt *stmt);
/* The set of cells that these functions load or copy. What routines without source read is not in it. */
Map *loaded_cells(const Analysis *analysis, const List *functions);

#endif
