#include "ir/tally.h"

enum { FIRST_ROOM = 64 };

Tally tally_new(void)
{
    return (Tally){mark_new() + 1, 0, FIRST_ROOM, SCRATCH_ARRAY(int, FIRST_ROOM)};
}

int *tally_add(Tally *tally, Var *var)
{
    var->mark = mark_new();
    g_assert(var->mark - tally->first == tally->size);
    if (tally->size == tally->room) {
        tally->room *= 2;
        tally->numbers = memcpy(SCRATCH_ARRAY(int, tally->room), tally->numbers, sizeof(int) * tally->size);
    }
    return &tally->numbers[tally->size++];
}
