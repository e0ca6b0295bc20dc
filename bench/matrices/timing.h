/* Inputs and clocks, for the programs that time something. */
#ifndef TIMING_H
#define TIMING_H

#include "tool.h"

/* Takes M N WIDTH LENGTH_OF_DATA, and gives the same pseudo-random inputs in every program. */
Problem problem_from(char **sizes);
/* This thread's processor time. */
double seconds_now(void);
/* The seconds of one call, in the fastest of several batches. */
double best_seconds(void (*call)(const Problem *), const Problem *problem);

#endif
