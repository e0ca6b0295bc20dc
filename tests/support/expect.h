/* Assertions for the drivers of tests/cases/programs. The first that fails ends the program. */
#ifndef ADJOIN_TESTS_EXPECT_H
#define ADJOIN_TESTS_EXPECT_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void expect_near(double got, double wanted, const char *text, int line)
{
    if (fabs(got - wanted) <= 1e-12 * (1 + fabs(wanted)))
        return;
    fprintf(stderr, "line %d: %s is %.17g, not %.17g\n", line, text, got, wanted);
    exit(EXIT_FAILURE);
}

/* Equal but for rounding. */
#define EXPECT_NEAR(got, wanted) expect_near(got, wanted, #got, __LINE__)
#define EXPECT(condition) expect_near((condition) ? 1 : 0, 1, #condition, __LINE__)

#endif
