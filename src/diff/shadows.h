/* The types, variables and places that hold derivatives.
 *
 * A shadow has the shape of its primal, except that a record's leaves out the members that are never active.
 * A record that is seen in several ways (a union, or one read as an array) keeps them all.
 */
#ifndef ADJOIN_DIFF_SHADOWS_H
#define ADJOIN_DIFF_SHADOWS_H

#include "analysis/activity.h"
#include "diff/request.h"
#include "ir/leaves.h"

/* Shared by all the heads of a request, since they share types and globals. */
typedef struct Shadows Shadows;

/* `activities` has an Activity for each head, in every mode. `fields` are kept, active or not. */
Shadows *shadows_new(const Request *request, const List *activities, const List *fields);
/* For a second mode in the same output. It has its own variables, and the same types where C allows. */
Shadows *shadows_in_mode(const Shadows *first, const Request *request);
const Naming *shadows_naming(const Shadows *shadows);
Mode shadows_mode(const Shadows *shadows);

const Type *shadow_type(Shadows *shadows, const Type *type);
/* NULL if the member is left out. */
const Field *shadow_field(Shadows *shadows, const Field *field);
/* Whether the shadow of a record has every member, at the same offset. */
bool shadow_keeps_layout(const Shadows *shadows, const Record *shadow);
/* Made on first use. */
Var *shadow_variable(Shadows *shadows, Var *var);
bool has_shadow_variable(const Shadows *shadows, const Var *var);
/* For a member of COMMON whose derivative belongs in the block that drivers declare. */
void shadow_exchange(Shadows *shadows, const Var *var);
bool is_shadow_exchanged(const Shadows *shadows, const Var *var);
const char *shadow_name(const Shadows *shadows, const char *name);
/* The primal of a shadow variable of any mode; NULL for any other. */
Var *shadow_primal(const Shadows *shadows, const Var *shadow);
/* Of a List of Shadows, the one that has made this variable; NULL if none has. */
Shadows *shadows_holding(const List *modes, const Var *shadow);
/* The shadows that a variable has been given, in a List of Shadows. */
List *shadow_variables(const List *modes, const Var *var);

Expr *shadow_place(Shadows *shadows, const Expr *place);
/* What must hold for that place to exist: its pointer's shadow is not null. NULL if it always does. */
Expr *shadow_guard(Shadows *shadows, const Expr *place);
/* Null where the target has no shadow. */
Expr *shadow_pointer(Shadows *shadows, const Expr *pointer);
/* The shadow of `moved`, a pointer into the same object as `base`. */
Expr *shadow_rebased(Shadows *shadows, const Expr *base, const Expr *moved);

/* The shadow of a global's initial value. */
Expr *shadow_initial(Shadows *shadows, const Expr *initial);

/* Whether an expression is a derivative, or a pointer to one. */
bool is_shadow(const Expr *expr);

#endif
