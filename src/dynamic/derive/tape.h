/* How the backward sweep gets the forward sweep's values. Each trip of a loop ends by putting what it needs
 * in one cell of that loop's own tape, which is a value of the loop or function around it:
 *
 *     tape = cell(1, n);                  for i = n:-1:1
 *     for i = 1:n                           [t, s_1] = tape{i}{:};
 *       s_1 = s; t = x(i); s = s * t;       ...
 *       tape{i} = {t, s_1};
 *
 * An element that is read is a value of its own, so a whole array is kept only where all of it was used. */
#ifndef ADJOIN_DYNAMIC_DERIVE_TAPE_H
#define ADJOIN_DYNAMIC_DERIVE_TAPE_H

#include "dynamic/derive/deriver.h"

/* A loop, or the function. */
typedef struct Level {
    struct Level *outer;
    Stmt *loop;      /* NULL for the function */
    int first, last; /* the numbers of its statements */
    List *recorded;  /* of Var */
    Map *is_recorded;
    const Var *counter; /* that the backward loop has again; may be NULL */
    Expr *slot;         /* the tape's cell for this trip */
    Block *backward;
    List *loads; /* the statements at the start of `backward`, one for each recorded variable */
} Level;

typedef struct {
    const Usage *usage;
    List *levels;
} Tape;

/* A place in the forward sweep, before statement number `position`, where `code` will go. */
typedef struct {
    Tape *tape;
    Level *level;
    int position;
    Block *code;
} Point;

Level *level_new(Tape *tape, Level *outer, Stmt *loop);
/* An expression for the backward sweep that gives what this one gives at that point, variable by variable. */
Expr *recalled(const Point *point, const Expr *expr);
/* The same, but works it out there, and keeps only the result. It takes a Point. */
Expr *remember(void *point, Expr *expr);
/* Keeps a new variable, which the forward sweep assigns once in each trip of the level. */
Expr *keep(Level *level, Expr *variable);

/* Starts a loop's backward one. What the forward loop needs goes to the points before and after it. */
Stmt *reverse_loop(Level *level, const Point *before, const Point *after);
/* Gives a level its backward code, which is then complete. */
void level_close(Level *level, Block *backward);
/* Once the backward sweep has been pruned, records what it still loads. */
void write_records(const Tape *tape, Block *forward);

#endif
