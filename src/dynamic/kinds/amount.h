/* What is known of a number: nothing, its value, or that it is `scale * symbol + offset`. That is enough to
 * tell that x(2:n) and x(1:n-1) are as long, or that x(2*i-1:2*i) has two elements. */
#ifndef ADJOIN_DYNAMIC_KINDS_AMOUNT_H
#define ADJOIN_DYNAMIC_KINDS_AMOUNT_H

#include "base/containers.h"

typedef struct Symbol Symbol;

/* All zero means unknown. */
typedef struct {
    bool is_known;
    const Symbol *symbol; /* NULL for a constant */
    double scale, offset;
} Amount;

/* One value of a run. If it was made inside loops, it is that of their current trips. */
struct Symbol {
    int depth; /* of loops */
    bool is_whole;
    bool is_count; /* and so not negative */
    Amount low, high;
    List *counts; /* those that amount_count has made of it */
};

Amount amount_of(double constant);
Amount amount_named(Symbol symbol);

bool amount_is_constant(Amount amount);
bool amount_is(Amount amount, double constant);
bool amount_is_whole(Amount amount);
/* These three answer false when unsure. */
bool amounts_equal(Amount a, Amount b);
bool amount_at_most(Amount a, Amount b);
bool amount_is_not_one(Amount count);

Amount amount_plus(Amount a, Amount b);
Amount amount_minus(Amount a, Amount b);
Amount amount_times(Amount a, Amount b);
/* As an extent: rounded down, and no less than zero. */
Amount amount_count(Amount amount);
Amount amount_join(Amount a, Amount b);
/* Unknown if its symbol was made at this depth or deeper. */
Amount amount_outside(Amount amount, int depth);

#endif
