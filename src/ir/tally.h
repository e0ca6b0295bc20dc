/* A number for each variable, found through its mark, which is several times as quick as through a Map. */
#ifndef ADJOIN_IR_TALLY_H
#define ADJOIN_IR_TALLY_H

#include "ir/stmt.h"

/* It lives in the current pool, and serves until anything else calls mark_new. */
typedef struct {
    unsigned first; /* the mark of the first variable; the others follow */
    unsigned size, room;
    int *numbers;
} Tally;

Tally tally_new(void);
/* What tally_of does for a new variable. */
int *tally_add(Tally *tally, Var *var);

/* It starts at 0. The pointer holds until the next call. */
static inline int *tally_of(Tally *tally, Var *var)
{
    unsigned index = var->mark - tally->first;
    return index < tally->size ? &tally->numbers[index] : tally_add(tally, var);
}

#endif
