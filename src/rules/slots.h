/* How a stand-in copies its arguments for a user's routine, and reaches each real in them: see own.h. */
#ifndef ADJOIN_RULES_SLOTS_H
#define ADJOIN_RULES_SLOTS_H

#include "rules/own.h"

typedef enum { KIND_DIRECT, KIND_TRANSPOSED, KIND_BY_BASIS } StandInKind;

/* One parameter of the routine. */
typedef struct {
    const Pairing *pairing;
    Var *given;                    /* the stand-in's */
    const Var *value, *derivative; /* the tangent's; the second may be NULL */
    Expr *passed;                  /* `given`, in the form that `value` takes */
    const Type *held;              /* a number, or one structure that holds all its reals itself; else NULL */
    bool is_single, is_input, is_output;
    Expr *count; /* of its numbers; NULL if that is not known */
    /* The tangent works on these copies. They are NULL if it is given the argument itself. */
    Var *values, *derivatives;
    Var *sums; /* of the columns, by basis */
} Slot;

typedef struct {
    const OwnRule *rule;
    const Study *study;
    StandInKind kind;
    Function *callee;
    List *slots;
    Slot *result;  /* with no parameter; NULL unless the result is a real */
    Var *returned; /* what the tangent returns; may be NULL */
    Builder at;
    Var *gathered; /* a result that an adapter delivers through its last parameters; may be NULL */
    List *blocks;  /* to be freed */
    bool is_in_c;
} Writer;

/* Where the code for some of a slot's reals goes. */
typedef struct {
    const Slot *slot;
    Builder at;
    Var *index;              /* NULL for a single number or structure */
    const struct Path *path; /* within a structure */
} Each;

static inline Expr *expr_blend(Expr *value, Expr *derivative)
{
    return expr_op(OP_BLEND, value->type, value, derivative, NULL);
}

/* With the routine's result, but with no parameters and an empty body. */
Function *stand_in_new(const Program *program, Function *routine, const Function *home, Span span);
/* Gives the stand-in its parameters, and measures them. */
Writer *writer_new(const OwnRule *rule, const Study *study, Function *stand_in);
bool holds_complex(const Slot *slot);
/* Declares the copies of each slot that has a `count`. */
void emit_copies(Writer *writer);
/* A slot for a real that `tangent` or the routine returns. */
void add_result(Writer *writer, const Var *named);
/* Room for as many numbers as the slot has. */
Var *emit_room(Writer *writer, const Slot *slot, const char *ending);
/* The slots that have copies and are written, and then the result. */
List *outputs_of(const Writer *writer);

/* Of Each. It opens any loops. */
List *each_of(Builder *at, const Slot *slot);
#define FOR_EACH_REAL(each, at, slot) FOR_EACH_OF (Each, each, each_of(at, slot))
Expr *in_copy(const Each *each, Var *copy);
Expr *in_argument(const Each *each);
/* Opens a branch that is taken only where the argument has a derivative. */
Builder if_varied(Each *each);
/* Adds to one of `sums`. */
void emit_term(Each *each, Expr *term);
void emit_zero_sums(Writer *writer);
/* Copies all but the reals of a structure between two places, or clears them if `from` is NULL. */
void emit_other_members(Builder *at, const Expr *to, const Expr *from);
/* Fills a slot's copies with its values and zeros, but for the reals. */
void emit_surroundings(Builder *at, const Slot *slot);

/* The call of `callee` with the copies, or else the arguments themselves. */
Stmt *emit_rule_call(const Writer *writer, Builder *at, Var *target);
/* Frees the copies, and returns any result. */
void emit_ending(Writer *writer);

#endif
