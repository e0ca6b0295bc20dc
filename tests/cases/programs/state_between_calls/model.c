#include <stdlib.h>

/* What an earlier call left behind is a constant to this one. */
double filter(double x)
{
    static double last = 1, history[20000], *heap;
    static int k;
    if (!heap)
        heap = calloc(2, sizeof *heap);
    double y = x * last + history[k] * x + heap[k % 2] * x;
    last = x;
    history[++k] = y;
    heap[k % 2] = x * x;
    return y;
}
