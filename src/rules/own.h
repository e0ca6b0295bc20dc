/* The user's own tangents, each of which serves every mode.
 *
 * A routine with one gets a *stand-in*: a function with the routine's parameters and values, whose ordinary
 * derivative is the user's. The analysis takes it in the routine's place, and a call that turns out to be
 * passive goes to the routine again. Stand-ins are written with the operations of FORM_BLEND, and with
 * *frozen* calls, through which no derivative passes. There are three kinds:
 *
 *   direct       for one tangent: hands values and derivatives to the user's routine, and takes them back
 *   transposed   passes each argument as a value without a derivative, and as a derivative without a value,
 *                to a tangent that is visibly linear. Its adjoint is then the transpose of the user's source.
 *   by basis     calls the user's routine once for each element of the inputs, and adds up the columns
 *
 * Stand-ins also serve for the rules that C++ gives under Clad's conventions (given.c), among which are
 * adjoints (rows.c); for routines that are marked as constant (marks.c); and for differences.c.
 */
#ifndef ADJOIN_RULES_OWN_H
#define ADJOIN_RULES_OWN_H

#include "analysis/activity.h"
#include "diff/request.h"

/* Sets the stand-ins of the routines under this head, and clears any others. False after reporting errors. */
bool adopt_own_rules(Program *program, Function *head, const Request *request, Diagnostics *diags);
/* The set of those that have one. */
Map *routines_with_tangents(const Program *program);
/* Leaves the stand-ins that have been made as ordinary functions, which can be printed. */
void retire_stand_ins(void);
/* Reports each rule that misses a derivative which passes through its routine. */
void refuse_partial_rules(const Activity *activity, Diagnostics *diags);

/* ---- What the files of this folder share ---- */

/* One parameter of the routine, with the positions of the tangent's. */
typedef struct {
    int value;
    int derivative; /* -1 if it has none */
} Pairing;

typedef enum { RULE_OWN, RULE_GIVEN, RULE_ADJOINT, RULE_DIFFERENCES } RuleKind;

typedef struct {
    Function *routine, *tangent; /* the second may be an adapter, or for differences the routine again */
    List *pairings; /* of Pairing: one for each of the routine's parameters, and an adapter's result */
    Span span;
    RuleKind kind;
    const Pairing *result; /* the one that leads to an adapter's result; may be NULL */
} OwnRule;

/* NULL for any other function. */
const OwnRule *rule_of_stand_in(const Function *stand_in);

/* A tangent with source, analysed by itself with its derivatives as the independents. */
typedef struct {
    Function *copy;
    Activity *activity;
    bool is_linear;
    bool has_constant_term; /* some derivative may not be zero when all that it is given are */
    const List *rewritten;  /* the instances that in_place.c may change, from `copy` on */
} Study;

/* The type of the numbers that a parameter is or leads to; NULL if it is anything else. */
const Type *number_of(const Var *parameter);
/* Whether the tangent returns the derivative of the routine's result, and delivers the value last. */
bool has_real_result(const Function *routine);

/* The room for a number of elements, which is a constant or a variable. */
Expr *at_least_one(const Expr *count);
/* For messages. It ends with a blank or a star. */
const char *c_type_text(const Type *type);

/* NULL for a tangent without source. */
Study *study_tangent(Program *program, const OwnRule *rule);
/* What a pointer parameter of the tangent leads to; NULL if that is not known. */
const Object *studied_object(const Study *study, int position);
/* Whether the parameter leads to it at any distance, or is it. */
bool is_behind(const Study *study, int position, const Object *object);
/* Whether it writes a real that this parameter leads to, at any distance. */
bool study_writes(const Study *study, int position);
/* Makes the copy a function of its own, whose calls that need no derivative are frozen. */
Function *detach_copy(const Study *study, List *made);

/* Makes the copy take the same address for both parameters of each of these Pairings, and use one only as a
 * value and the other only as a derivative. False if it hands such an address on with a derivative. */
bool blend_in_place(const Study *study, const List *pairings);
/* Whether an adjoint only adds to the reals behind this derivative, and leaves the value's alone. */
bool only_accumulates(const Study *study, const Pairing *pairing);
/* Makes it take the same address for both of each such pair, and a last parameter, which leads to a sum whose
 * derivative is that of the seeded output. */
void sum_in_place(const Study *study, const List *pairings);

/* NULL after reporting errors. Adds the functions that it makes to `made`. */
Function *make_stand_in(Program *program, const OwnRule *rule, const Request *request, List *made,
                        Diagnostics *diags);
/* The same for RULE_ADJOINT. `primal` gives the values. */
Function *make_rows(Program *program, const OwnRule *rule, Function *primal, const Request *request,
                    List *made, Diagnostics *diags);
/* The same for a routine with adapters, which also has none if its body serves. Sets `*chosen`. */
Function *stand_in_by_adapters(Program *program, Function *routine, const Request *request, List *made,
                               const OwnRule **chosen, Diagnostics *diags);
Function *stand_in_by_mark(Program *program, Function *routine);
/* NULL unless the routine is one to take differences of. `callers` has every function under the head. */
Function *stand_in_by_differences(Program *program, Function *routine, const List *callers, List *made,
                                  const OwnRule **chosen);

#endif
