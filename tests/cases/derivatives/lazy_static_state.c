/* A workspace that is allocated and grown on demand, a table filled on first use, and a memo. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double *workspace(size_t n)
{
    static double *block;
    static size_t room;
    if (n > room) {
        block = realloc(block, n * sizeof *block);
        room = n;
    }
    return block;
}

static double *scratch;

static double factorial(int k)
{
    static double table[10];
    static int ready;
    if (!ready) {
        table[0] = 1;
        for (int i = 1; i < 10; i++)
            table[i] = i * table[i - 1];
        ready = 1;
    }
    return table[k];
}

static double memo[8];
static char known[8];

static double chain(const double *x, int k)
{
    if (!known[k]) {
        memo[k] = k < 2 ? x[k] : sin(chain(x, k - 1)) * chain(x, k - 2) + x[k];
        known[k] = 1;
    }
    return memo[k];
}

void top(const double *x, double *y)
{
    if (!scratch)
        scratch = malloc(8 * sizeof *scratch);
    memset(known, 0, sizeof known);
    for (int k = 0; k < 4; k++) {
        double *w = workspace(k + 4);
        y[k] = chain(x, 7 - k);
        for (int i = 0; i < k + 4; i++)
            scratch[i] = w[i] = pow(x[i], i) / factorial(i);
        for (int i = 0; i < k + 4; i++)
            y[k] += w[i] * scratch[k + 3 - i];
    }
}
