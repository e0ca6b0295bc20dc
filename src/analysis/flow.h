/* The dependence graph of the whole call tree. Activity, liveness and their kin are all reachability in it.
 *
 * Its nodes are cells, values and statements. A cell's number is its id.
 */
#ifndef ADJOIN_ANALYSIS_FLOW_H
#define ADJOIN_ANALYSIS_FLOW_H

#include "analysis/analysis.h"

typedef enum {
    EDGE_DERIVATIVE = 1, /* a derivative passes, or would if it were not lost on the way */
    EDGE_VALUE = 2,      /* only a value passes: a subscript, a comparison, a rounding */
    EDGE_CONTROL = 4,    /* the source decides whether the target runs */
    EDGE_DATA = EDGE_DERIVATIVE | EDGE_VALUE,
    EDGE_ANY = EDGE_DATA | EDGE_CONTROL,
} EdgeKind;

/* A place where a derivative can't be followed: it is an error if one passes through `node`. */
typedef struct {
    Stmt *stmt;
    int node;
    bool is_pun; /* otherwise, a call */
} Gap;

typedef struct Graph Graph;

/* The nodes that some seeds reach. A cell is reached from a time on or, going backward, up to a time. */
typedef struct Spread Spread;

Graph *flow_build(Analysis *analysis);
/* Its spreads go with it. */
void flow_release(Graph *graph);
const List *flow_gaps(const Graph *graph);

/* Whether the derivative of an operation depends on that of its operand. */
bool operand_has_derivative(const Expr *operation, int index);

Spread *spread_forward(const Graph *graph, EdgeKind kinds);
Spread *spread_backward(const Graph *graph, EdgeKind kinds);
/* Each seed is followed to the end at once. `time` matters for cells only. */
void spread_from(Spread *spread, int node, int time);
/* Seeds what a place holds when a statement reads it. */
void spread_from_read(Spread *spread, const Expr *place, const StmtFacts *when);
bool spread_reaches(const Spread *spread, int node);
/* Whether it reaches a cell before (going backward, after) some run of a statement. */
bool spread_reaches_cell(const Spread *spread, const Cell *cell, const StmtFacts *when);
bool spread_reaches_place(const Spread *spread, const Expr *place, const StmtFacts *when);
/* The time from which, or up to which, a cell that it reaches is reached. */
int spread_time(const Spread *spread, const Cell *cell);

#endif
