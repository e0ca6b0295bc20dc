/* Inputs and clocks. */
#define _POSIX_C_SOURCE 200809L
#include "timing.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_BATCHES = 3 };
/* Reading the clock is a system call, so a batch must be much longer than that. */
static const double shortest_batch = 0.001, least_seconds = 0.1;

void *zeros(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block) {
        (void)fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return block;
}

/* Between 0.25 and 1.25. */
static double *random_reals(int count, uint64_t state)
{
    double *reals = zeros((size_t)count, sizeof *reals);
    for (int i = 0; i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        reals[i] = 0.25 + (double)(state >> 11) * 0x1p-53;
    }
    return reals;
}

static int integer_from(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

Problem problem_from(char **sizes)
{
    Problem problem = {
        .m = integer_from(sizes[0]), .n = integer_from(sizes[1]), .width = integer_from(sizes[2])};
    problem.data = random_reals(integer_from(sizes[3]), 1);
    problem.x = random_reals(problem.n, 2);
    problem.y = zeros((size_t)problem.m, sizeof *problem.y);
    return problem;
}

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double best_seconds(void (*call)(const Problem *), const Problem *problem)
{
    double best = INFINITY, total = 0;
    for (int calls = 1, batches = 0; batches < FEWEST_BATCHES || total < least_seconds;) {
        double start = seconds_now();
        for (int i = 0; i < calls; i++)
            call(problem);
        double seconds = seconds_now() - start;
        if (seconds < shortest_batch) {
            calls *= 2;
            continue;
        }
        best = fmin(best, seconds / calls);
        total += seconds;
        batches++;
    }
    return best;
}
