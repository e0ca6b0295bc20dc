/* What the parts that write the backward sweep share. */
#ifndef ADJOIN_DYNAMIC_DERIVE_REVERSER_H
#define ADJOIN_DYNAMIC_DERIVE_REVERSER_H

#include "dynamic/derive/tape.h"

typedef struct {
    Deriver *deriver;
    Tape tape;
    Builder at;          /* in the backward sweep */
    VarSet *live;        /* the variables whose adjoints exist there */
    List *uncropped;     /* of Var: their adjoints may be larger than they are */
    Point before, after; /* the statement at hand */
} Reverser;

Expr *adjoint_sum(const Kind *kind, Expr *a, Expr *b);
void add_adjoint(Reverser *r, const Expr *source, Expr *term);
/* Starts it as zeros, unless it exists. */
void require_adjoint(Reverser *r, const Point *point, const Expr *variable);

/* `term` is the adjoint of what was read. */
void reverse_read(Reverser *r, const Expr *chain, Expr *term);
void reverse_store(Reverser *r, const Stmt *store);
void crop_adjoint(Reverser *r, const Point *point, const Expr *chain);
bool may_be_outer(const Kind *kind);

#endif
