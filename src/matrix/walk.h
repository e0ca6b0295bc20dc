/* Code that goes through what a head's caller has passed, in the order of memory, by its types.
 *
 * A cursor (diff/cursor.h) reaches one position. This reaches all that are wanted, those too that the head
 * never touches, and takes an array of numbers as one run.
 */
#ifndef ADJOIN_MATRIX_WALK_H
#define ADJOIN_MATRIX_WALK_H

#include "diff/shadows.h"
#include "diff/signature.h"

/* A place, and where the code for it goes. */
typedef struct {
    Builder at;
    const Port *port;
    Expr *primal, *shadow; /* the second may be NULL */
    const Cell *position;  /* NULL if the head never touches it */
    const char *path;
    int depth;          /* how many pointers and arrays have been passed since the path last grew */
    const Expr *length; /* of what a container's pointer leads to, as its other fields have it; may be NULL */
} Place;

/* What a pointer leads to. */
typedef struct {
    const Object *object; /* NULL if the head never follows it */
    Expr *count;          /* of elements; NULL if that is not known */
} Target;

typedef struct Walk Walk;
struct Walk {
    const Analysis *analysis;
    Shadows *shadows;
    Map *arguments; /* the head's parameters to the expressions that stand for them */
    Diagnostics *diags;

    bool (*wants)(const Walk *walk, const Place *place);
    /* Whether the elements of what starts here are taken together. */
    bool (*is_run)(const Place *place, const Type *element);
    /* Takes them. The place's expressions are now pointers to the first. May be NULL. */
    void (*take)(const Walk *walk, Place *place, const Type *element, Expr *count);
    /* Come before and after what a pointer leads to. Either may be NULL. */
    void (*enter)(const Walk *walk, Place *place, Target target);
    void (*leave)(const Walk *walk, Place *place, Target target);
    bool makes_shadows;  /* `enter` gives each shadow something to point to */
    const void *wanted;  /* for `wants` */
    const void *context; /* for the others */
    /* Comes before a pointer is even tested, to set it, and may give it a count. False after reporting an
     * error. May be NULL. */
    bool (*supply)(const Walk *walk, Place *place, Target *target);
};

/* `primal` stands for the port's variable, or for the result. */
void walk_port(const Walk *walk, Builder *at, const Port *port, Expr *primal, Expr *shadow);

/* What the pointer at a place led to when the head was called; NULL if the head never follows it. */
const Object *entry_target(const Analysis *analysis, const Place *place);
/* A port or a component of it, as the head's language spells that. */
const char *shown_name(const Analysis *analysis, const Port *port, const char *path);
/* A bare pointer to the shadows of the run that is being taken. */
Expr *first_shadow(const Place *place, const Type *element);
/* A real as it is, or the two parts of a complex number. Of Expr. */
List *reals_of(const Expr *number);
/* Whether a place is a listed component, lies in one or leads to one. */
bool is_on_path(const Place *place, const char *listed);

/* Walks the reals that a list of the head names, in its order. `listed` is of Listed. `primals` and `shadows`
 * give each Port its expression; the second may be NULL. Without an `is_run`, any array of numbers is a run.
 */
void walk_listed(Walk walk, Builder *at, const List *listed, Map *primals, Map *shadows);

#endif
