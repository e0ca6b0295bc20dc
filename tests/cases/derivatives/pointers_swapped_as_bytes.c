/* Rows are exchanged by a routine that knows only the size of an element. Checked also in many directions. */
#include <string.h>

static void exchange(void *base, int i, int j, size_t size)
{
    char *a = (char *)base + i * size, *b = (char *)base + j * size;
    char held[32];
    memcpy(held, a, size);
    memcpy(a, b, size);
    memcpy(b, held, size);
}

void top(const double *x, double *y)
{
    double store[8];
    double *rows[4];
    for (int i = 0; i < 8; i++)
        store[i] = x[i] * x[(i + 1) % 8];
    for (int i = 0; i < 4; i++)
        rows[i] = store + 2 * i;
    exchange(rows, 1, 3, sizeof *rows);
    for (int i = 0; i < 4; i++)
        y[i] = rows[i][0] * rows[i][1] * (i + 1);
}
