/* Pointers that are reached as members, as an array and as bytes. Checked also in many directions. */
#include <string.h>

typedef struct {
    double *first, *second;
} Pair;

typedef struct {
    double weight;
    double *rows[3];
} Table;

static void copy(void *to, const void *from, size_t bytes)
{
    memcpy((char *)to + sizeof(double), (const char *)from + sizeof(double), bytes - sizeof(double));
}

void top(const double *x, double *y)
{
    double w[8];
    for (int i = 0; i < 8; i++)
        w[i] = x[i] * x[7 - i] + x[i];
    Pair pair = {w, w + 2};
    double **both = (double **)&pair;
    for (int i = 0; i < 2; i++)
        y[i] = both[i][0] * both[1 - i][1];

    Table given = {w[0], {w + 1, w + 3, w + 5}};
    Table kept = {w[7], {NULL, NULL, NULL}};
    copy(&kept, &given, sizeof kept);
    for (int i = 2; i < 4; i++)
        y[i] = kept.weight * kept.rows[i - 1][1] * kept.rows[0][0];
}
