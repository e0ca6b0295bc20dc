/* What the steps of adopting share. */
#ifndef ADJOIN_HIGHER_ADOPTER_H
#define ADJOIN_HIGHER_ADOPTER_H

#include "higher/adopt.h"

typedef struct {
    bool is_for_reverse;
    Map *routines; /* by what they are for, the copies of adjoin_stow and adjoin_unstow */
    Map *pushes;   /* the set of those that some pop names as its partner */
    Map *types;    /* of what a call's untyped pointer leads to, where the function shows that */
    Function *function;
    bool has_state;
    bool hides_pointers; /* some push or pop does not show what its pointer leads to */
} Adopter;

/* The name in runtime/adjoin.h, without `adjoin_`, of the routine that a statement calls; "" for any other.
 */
const char *runtime_call_name(const Stmt *stmt);
/* The scalars or records that a call's result leads to, or else its first pointer; NULL if that is not known.
 */
const Type *element_at_call(const Adopter *adopter, const Stmt *call);
/* How many of those fill `count` items of `size` bytes. */
Expr *count_in_elements(Expr *count, Expr *size, const Type *element);

void undo_shortcuts(const Function *function);
void fold_checkpoints_and_threads(Function *function);
void survey_shelves(Adopter *adopter, const List *functions);
/* False unless it is a push or a pop. */
bool shelve(Adopter *adopter, Builder *at, Stmt *call);

#endif
