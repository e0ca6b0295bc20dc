/* A head's interface: which of its arguments and globals get derivatives, and in what roles.
 *
 * It is fixed once, before the body is rearranged, because hand-written drivers depend on it.
 */
#ifndef ADJOIN_DIFF_SIGNATURE_H
#define ADJOIN_DIFF_SIGNATURE_H

#include "analysis/activity.h"
#include "diff/request.h"

enum { LISTING_RESULT = -1 };

/* An entry of a head's list, without names. */
typedef struct {
    int position; /* of a parameter, unless there is a `global` */
    const Var *global;
    const char *path;
    bool is_dependent;
} Listing;

/* Something that the head's caller can see. */
typedef struct {
    Var *var; /* a parameter or a global; NULL for the result */
    const char *name;
    /* The listed components, as paths such as ".a.b"; "" is the whole. */
    List *independent, *dependent;
    Map *extents;      /* path to the List of Expr that the head gives there, outermost first */
    bool is_named;     /* by the user, rather than by an empty list */
    Map *active_paths; /* the set of those that have derivatives */
    Map *dead_paths;   /* and of those that are overwritten before they are read */
    bool has_derivative;
    bool has_indirection; /* its derivative holds a pointer or an allocatable */
    bool is_exchanged;    /* a global whose derivative goes into or out of some routine */
    bool is_local; /* its derivative is workspace of a fixed size, so the head declares it for itself */
} Port;

/* An entry of a head's list. */
typedef struct {
    Port *port;
    const char *path;
} Listed;

typedef struct {
    Mode mode;
    bool with_value, is_plain;
    Function *head;  /* the instance */
    List *ports;     /* of Port: the parameters, in order, then the result, then globals */
    bool is_literal; /* the lists are taken as they are written */
    /* It then has the members that are listed, and the variables whose derivatives must be cleared. */
    Shown shown;
    bool returns_value; /* if it is an adjoint of a function */
    bool is_implied;
    bool is_passive;                 /* nothing is active, so nothing is to be written */
    Map *source_kills;               /* see analysis/kills.h; of the same analysis as: */
    const Activity *source_activity; /* that it was fixed by, which lasts until the next one */
    bool is_recorded;   /* the head is only the forward sweep; the next two are set once it is split */
    Function *backward; /* the routine that repeats the other sweep */
    Map *twins;         /* the head's parameters to those of that routine */
    List *dependents, *independents; /* of Listed: those that the user names, in that order */
    bool counts_roundings;           /* see diff/roundings.h */
    bool spares_dependents;          /* a tangent whose caller wants their derivatives, but not them */
    bool adds_to_adjoints;           /* as in Request */
    bool is_wrapped;                 /* only generated code calls the head: see matrix/matrix.h */
} Signature;

/* A real or a pointer that the caller reaches through a port. */
typedef struct {
    Port *port;
    Cell *cell;
    const char *path;
    bool is_independent, is_dependent;
} Terminal;

/* One with no ports yet. */
Signature *signature_new(Function *head);
/* NULL after reporting errors. NULL without any if it has mirrored scratch files, and needs a new analysis.
 */
Signature *signature_fix(Analysis *analysis, const Head *head, const Request *request, Diagnostics *diags);

/* The activity of a later analysis of the same head, kept to the signature. */
Activity *signature_activity(const Signature *signature, Analysis *analysis);

/* It also gives the objects that it meets their stated extents. */
List *signature_terminals(const Signature *signature, const Analysis *analysis);
/* The number of elements that the head gives to what is at a path, behind `depth` pointers and arrays there.
 * NULL if it gives none. */
Expr *stated_extent(const Port *port, const char *path, int depth, const Type *element);
/* Whether a path is `outer`, or a component of it. */
bool is_within(const char *path, const char *outer);
/* Whether a path is in one of a port's lists. A whole counts if any part does, as a merged position must. */
bool is_listed(const List *listed, const char *path);
Port *signature_port(const Signature *signature, const Var *var);
/* Whether the caller puts in its derivative what the routine starts from. */
bool is_seed(const Signature *signature, const Terminal *terminal);
/* Whether what the head writes must not overlap its other arguments. A result that is delivered can't be
 * undone, so allowing for an input under it would mean recording every load of that input. */
bool needs_arguments_apart(const Signature *signature);
/* Whether the caller sees nothing of what the head does to this cell. */
bool is_by_value(const Cell *cell);

#endif
