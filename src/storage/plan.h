/* What the parts of the planner share: the walk (planner.c), the choices (recall.c), the records (records.c)
 * and fusion (fusion.c). */
#ifndef ADJOIN_STORAGE_PLAN_H
#define ADJOIN_STORAGE_PLAN_H

#include "storage/cut.h"
#include "storage/planner.h"

/* An innermost loop, whose records go to arrays. */
typedef struct {
    const Stmt *forward, *backward;
    Block *forward_setup;
    Expr *forward_trips; /* made with the first array */
    List *arrays;        /* the backward sweep's variables, in the order pushed */
    List *pushes;        /* the call that makes each */
} IndexedLoop;

/* A forward block whose backward block is being planned. */
typedef struct Level {
    Block *forward;
    int current; /* the backward sweep has undone everything after this statement */
    int loop_depth;
    bool is_shared; /* both sweeps see its variables */
    Builder backward;
    Block *start;  /* goes at the start of the forward block */
    Block *pops;   /* goes at the start of the backward block */
    Block *pushes; /* goes at the end of the forward block, last first */
    /* For a branch that runs at most once while a shared level does: the start of that one, where variables
     * can hold its records. */
    Block *holder;
    bool is_fused; /* it is in a fused loop, whose records are soon given back */
    IndexedLoop *indexed;
} Level;

/* Just before a forward statement. */
typedef struct {
    Level *level;
    int index;
} Site;

struct Plan {
    const Analysis *analysis;
    const Restoration *restoration;
    bool is_plain;
    const Sweeps *sweeps;
    Cut *cut; /* NULL for the plain form */
    Level *outermost;
    Map *blocks, *indices; /* of each forward statement */
    Map *levels;           /* forward block to Level, while it is open */
    Map *before, *after;   /* forward statement to the block that goes there */
    Map *declarations;     /* variable to the forward statement that declares it */
    Map *final_values;     /* variable to the last value that it is given */
    Map *wanted;           /* the set of values that the backward sweep names */
    Map *recalled[2];      /* value, or shadow variable, to its backward expression: roughly and exactly */
    Map *costs[2];
    Map *records;  /* forward block to the expressions recorded in it */
    Map *writes;   /* forward statement to its cells */
    Map *reread;   /* the set of objects that the backward sweeps read or restore */
    Map *carrying; /* the set of constructs that pass a needed value on, to another trip or to what follows */
    Map *moved_locals;
    Map *offered;      /* backward sweep to its parameters before it dropped any */
    Map *called_early; /* the set of backward sweeps that were called before they were planned */
};

/* Where a value is defined. */
Site value_site(const Plan *plan, const Value *value);
Site statement_site(const Plan *plan, const Stmt *stmt);
/* Whether the backward sweep sees the variable that a place is part of. */
bool is_in_reach(const Plan *plan, const Expr *place);

/* Whether a load at `site` gives the same where the backward sweep has got to. */
bool can_load_again(const Plan *plan, Site site, const Expr *place);

/* Each returns the backward expression. */
Expr *record_value(Plan *plan, const Value *value);
Expr *record_expr(Plan *plan, Site site, const Expr *expr, const char *name);

/* The decision of the branch at `site`. */
Expr *record_decision(Plan *plan, Site site);
void pop_arrays(Builder *at, const IndexedLoop *loop);

void note_reread(const Plan *plan, const CellSet *cells);
/* The backward expression for a forward one. */
Expr *recall(Plan *plan, Site site, const Expr *expr, bool is_exact);
/* The same for the condition of the branch at `site`, which need only be as true. */
Expr *recall_condition(Plan *plan, Site site, const Expr *condition);
/* The same place, whatever it holds by now. */
Expr *recall_place(Plan *plan, Site site, const Expr *place);

bool can_fuse(Plan *plan, Site site, const Stmt *loop, const Stmt *backward);
/* Moves the planned forward body into the backward loop. */
void fuse(Plan *plan, Site site, Stmt *forward, Stmt *backward);

#endif
