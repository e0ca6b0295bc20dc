/* The graph of some linear statements, with a slope on each edge, and the elimination of its vertices. */
#ifndef ADJOIN_STORAGE_JACOBIAN_H
#define ADJOIN_STORAGE_JACOBIAN_H

#include "ir/stmt.h"

/* A coefficient of the statements, or the sum or product of two slopes. */
typedef struct Slope {
    Op op;
    struct Slope *operands[2];
    Expr *value; /* of a coefficient; of the rest, once they are written */
    /* It may be infinite or NaN where the adjoint that it multiplies is zero. */
    bool is_strong;
    int uses; /* for whoever writes it */
} Slope;

typedef struct {
    List *in, *out; /* of Edge */
    Expr *place;    /* that holds the derivative; NULL until it is written, for a part of an expression */
    bool is_needed; /* by something outside the graph */
    int eliminated; /* at this step, from 1; else 0 */
} Vertex;

/* It is there after the steps from `born`, and before step `died` unless that is 0. */
typedef struct {
    Vertex *from, *to;
    Slope *slope;
    int born, died;
} Edge;

typedef struct {
    List *vertices;
    int steps;    /* that are to be taken */
    int variable; /* how many slopes are not constants, after those */
} Jacobian;

Vertex *jacobian_add_vertex(const Jacobian *jacobian);
void jacobian_connect(Jacobian *jacobian, Vertex *from, Vertex *to, Slope *slope);
Slope *slope_of(Expr *coefficient, bool is_strong);
/* `outer` is the one that an adjoint meets first. */
Slope *slope_product(Slope *outer, Slope *inner);

/* Eliminates in Markowitz's order, and stops where the fewest slopes vary. */
void jacobian_eliminate(Jacobian *jacobian);
bool jacobian_has_vertex(const Jacobian *jacobian, const Vertex *vertex);
bool jacobian_has_edge(const Jacobian *jacobian, const Edge *edge);

#endif
