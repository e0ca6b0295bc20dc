/* Whether some linear inequalities in whole numbers contradict each other, by Fourier-Motzkin elimination. */
#ifndef ADJOIN_ANALYSIS_INEQUALITIES_H
#define ADJOIN_ANALYSIS_INEQUALITIES_H

#include <stdbool.h>

enum { MOST_UNKNOWNS = 20, MOST_INEQUALITIES = 96 };

/* The sum of its terms and its constant is at least 0. */
typedef struct {
    int terms[MOST_UNKNOWNS];
    int constant;
} Inequality;

typedef struct {
    int count;
    Inequality rows[MOST_INEQUALITIES];
} System;

/* One that does not fit is left out, which can only make the rest easier to satisfy. */
void system_add(System *system, Inequality inequality);
/* May answer false when unsure. */
bool system_is_contradictory(const System *system);

#endif
