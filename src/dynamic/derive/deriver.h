/* What the two modes share. */
#ifndef ADJOIN_DYNAMIC_DERIVE_DERIVER_H
#define ADJOIN_DYNAMIC_DERIVE_DERIVER_H

#include "dynamic/derive/derive.h"
#include "dynamic/kinds/links.h"
#include "dynamic/tidy/tidy.h"

typedef struct {
    const Specialised *program;
    Derivation derivation;
    Map *shadows;    /* of Var, by Var */
    Flow useful;     /* of the routine at hand */
    Var *directions; /* their number, which each routine takes first; NULL unless it is wide */
} Deriver;

/* Of a variable, with a kind that has its shape, unless it is wide. */
Expr *shadow_of(Deriver *deriver, const Expr *variable);
bool is_varied_variable(const Var *var);
/* The zero derivative of a chain or atom. Where that reads the value, `measure` gives what to use for the
 * part that does; it may be NULL. */
Expr *zeros_for(const Expr *value, Expr *(*measure)(void *context, Expr *part), void *context);
/* Replaces the variables of a map's code and result, in anonymous functions too. */
void rewrite_map(LinearMap *map, ExprVisitor *replace, void *context);
/* Clears the derivatives of the globals, where a run starts. */
void clear_globals(Deriver *deriver, Builder *at, const Instance *instance);
/* Makes a call an assignment from `name`, or from the handle `handle` if that is not NULL. */
Stmt *emit_results(Builder *at, const List *targets, const char *name, Expr *handle, const List *arguments);
const char *instance_name(const Deriver *deriver, const Instance *instance, const char *prefix);

/* Emits the code of a step's maps, and gives the sum of their results. `tangents` has an Expr for the Var of
 * each source. */
Expr *apply_maps(Builder *at, const Step *step, Map *tangents);
Routine *make_tangent(Deriver *deriver, const Instance *instance);
/* The forward sweep, then the backward one. */
List *make_sweeps(Deriver *deriver, const Instance *instance);

#endif
