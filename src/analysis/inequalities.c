#include "analysis/inequalities.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST = 1 << 14 };

static int common_divisor(int a, int b)
{
    return b ? common_divisor(b, a % b) : abs(a);
}

void system_add(System *system, Inequality inequality)
{
    int divisor = 0;
    bool fits = abs(inequality.constant) < LARGEST;
    for (int i = 0; i < MOST_UNKNOWNS; i++) {
        divisor = common_divisor(divisor, inequality.terms[i]);
        fits &= abs(inequality.terms[i]) < LARGEST;
    }
    /* Among whole numbers, 2x - 1 >= 0 means x - 1 >= 0. */
    for (int i = 0; divisor > 1 && i < MOST_UNKNOWNS; i++)
        inequality.terms[i] /= divisor;
    if (divisor > 1)
        inequality.constant = (inequality.constant - (inequality.constant < 0 ? divisor - 1 : 0)) / divisor;
    if (!divisor && inequality.constant >= 0)
        return;
    if (!divisor)
        inequality.constant = -1;
    for (int i = 0; i < system->count; i++)
        if (memcmp(system->rows[i].terms, inequality.terms, sizeof inequality.terms) == 0) {
            if ((fits || !divisor) && inequality.constant < system->rows[i].constant)
                system->rows[i] = inequality;
            return;
        }
    if ((fits || !divisor) && system->count < MOST_INEQUALITIES)
        system->rows[system->count++] = inequality;
}

static void eliminate(const System *system, int unknown, System *rest)
{
    rest->count = 0;
    for (const Inequality *below = system->rows; below < system->rows + system->count; below++) {
        if (!below->terms[unknown])
            system_add(rest, *below);
        for (const Inequality *above = system->rows;
             below->terms[unknown] > 0 && above < system->rows + system->count; above++) {
            if (above->terms[unknown] >= 0)
                continue;
            Inequality both = {.constant = above->constant * below->terms[unknown] -
                                           below->constant * above->terms[unknown]};
            for (int i = 0; i < MOST_UNKNOWNS; i++)
                both.terms[i] =
                    above->terms[i] * below->terms[unknown] - below->terms[i] * above->terms[unknown];
            system_add(rest, both);
        }
    }
}

bool system_is_contradictory(const System *system)
{
    System stages[2];
    const System *current = system;
    for (int unknown = 0; unknown < MOST_UNKNOWNS; unknown++) {
        eliminate(current, unknown, &stages[unknown % 2]);
        current = &stages[unknown % 2];
    }
    return current->count > 0;
}
