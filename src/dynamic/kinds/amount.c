#include "dynamic/kinds/amount.h"

#include <math.h>

enum { LONGEST_PROOF = 6 };

Amount amount_of(double constant)
{
    return (Amount){true, NULL, 0, constant};
}

Amount amount_named(Symbol symbol)
{
    symbol.counts = list_new();
    return (Amount){true, arena_copy(&symbol, sizeof symbol), 1, 0};
}

bool amount_is_constant(Amount amount)
{
    return amount.is_known && !amount.symbol;
}

bool amount_is(Amount amount, double constant)
{
    return amount_is_constant(amount) && amount.offset == constant;
}

static bool is_whole(double number)
{
    return isfinite(number) && number == floor(number);
}

bool amount_is_whole(Amount amount)
{
    return amount.is_known && is_whole(amount.offset) && (!amount.symbol || amount.symbol->is_whole);
}

bool amounts_equal(Amount a, Amount b)
{
    return a.is_known && b.is_known && a.symbol == b.symbol && a.scale == b.scale && a.offset == b.offset;
}

/* Only whole coefficients go with a symbol, so that the arithmetic on them is exact. */
static Amount affine(const Symbol *symbol, double scale, double offset)
{
    if (symbol && (!is_whole(scale) || !is_whole(offset)))
        return (Amount){0};
    return (Amount){true, scale == 0 ? NULL : symbol, scale == 0 ? 0 : scale, offset};
}

Amount amount_plus(Amount a, Amount b)
{
    if (!a.is_known || !b.is_known || (a.symbol && b.symbol && a.symbol != b.symbol))
        return (Amount){0};
    return affine(a.symbol ? a.symbol : b.symbol, a.scale + b.scale, a.offset + b.offset);
}

Amount amount_minus(Amount a, Amount b)
{
    return amount_plus(a, amount_times(b, amount_of(-1)));
}

Amount amount_times(Amount a, Amount b)
{
    if (!a.is_known || !b.is_known || (a.symbol && b.symbol))
        return (Amount){0};
    if (!a.symbol && !b.symbol)
        return amount_of(a.offset * b.offset);
    return affine(a.symbol ? a.symbol : b.symbol, a.scale * b.offset + a.offset * b.scale,
                  a.offset * b.offset);
}

static Amount with_symbol_as(Amount amount, Amount value)
{
    return amount_plus(amount_times(value, amount_of(amount.scale)), amount_of(amount.offset));
}

static bool proves_at_most(Amount a, Amount b, int steps)
{
    if (!a.is_known || !b.is_known || !steps)
        return false;
    Amount gap = amount_minus(b, a);
    if (gap.is_known && gap.offset >= 0 && (!gap.symbol || (gap.scale > 0 && gap.symbol->is_count)))
        return true;
    return (a.symbol &&
            proves_at_most(with_symbol_as(a, a.scale > 0 ? a.symbol->high : a.symbol->low), b, steps - 1)) ||
           (b.symbol &&
            proves_at_most(a, with_symbol_as(b, b.scale > 0 ? b.symbol->low : b.symbol->high), steps - 1));
}

bool amount_at_most(Amount a, Amount b)
{
    return proves_at_most(a, b, LONGEST_PROOF);
}

bool amount_is_not_one(Amount count)
{
    return amount_is(count, 0) || amount_at_most(amount_of(2), count);
}

Amount amount_count(Amount amount)
{
    if (amount_is_constant(amount))
        return isfinite(amount.offset) ? amount_of(fmax(floor(amount.offset), 0)) : (Amount){0};
    if (!amount.is_known || (amount_is_whole(amount) && amount_at_most(amount_of(0), amount)))
        return amount;
    FOR_EACH (Amount, count, amount.symbol->counts)
        if (amounts_equal(count->symbol->low, amount))
            return *count;
    /* Only whole subscripts are compared with a count, and for those the bound holds. */
    Amount count =
        amount_named((Symbol){amount.symbol->depth, .is_whole = true, .is_count = true, .low = amount});
    list_add(amount.symbol->counts, arena_copy(&count, sizeof count));
    return count;
}

Amount amount_join(Amount a, Amount b)
{
    return amounts_equal(a, b) && signbit(a.offset) == signbit(b.offset) ? a : (Amount){0};
}

Amount amount_outside(Amount amount, int depth)
{
    return amount.symbol && amount.symbol->depth >= depth ? (Amount){0} : amount;
}
