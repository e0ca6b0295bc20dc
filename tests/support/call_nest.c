/* Calls a random nest, or one of its derivatives, on arrays of exactly the right lengths.
 *
 * Each line of input is n, m and the lengths of x, w, u, v and y. For each, the output file gets every array
 * and its derivative, before the call and after it, as doubles. The numbers before are always the same. */
#include <stdio.h>
#include <stdlib.h>

enum { ARRAYS = 5 };

#ifdef FORTRAN
#define SIZES const int *, const int *, const int *
#define SIZES_GIVEN &n, &m, p
enum { BASE = 1 };
#else
#define SIZES int, int, const int *
#define SIZES_GIVEN n, m, p
enum { BASE = 0 };
#endif

#define FIVE double *, double *, double *, double *, double *
#ifdef ORIGINAL
void ENTRY(SIZES, FIVE);
#define ARRAYS_GIVEN a[0], a[2], a[4], a[6], a[8]
#else
void ENTRY(SIZES, FIVE, FIVE);
#define ARRAYS_GIVEN a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]
#endif

static void write_arrays(double *const *arrays, const size_t *lengths, FILE *file)
{
    for (int i = 0; i < 2 * ARRAYS; i++)
        fwrite(arrays[i], sizeof(double), lengths[i / 2], file);
}

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "wb") : NULL;
    int n = 0;
    int m = 0;
    size_t lengths[ARRAYS];
    srand48(1);
    while (file && scanf("%d %d %zu %zu %zu %zu %zu", &n, &m, lengths, lengths + 1, lengths + 2, lengths + 3,
                         lengths + 4) == 2 + ARRAYS) {
        int *p = malloc(sizeof(int) * (size_t)n);
        for (int i = 0; i < n; i++)
            p[i] = BASE + (int)(drand48() * n);
        double *a[2 * ARRAYS];
        for (int i = 0; i < 2 * ARRAYS; i++) {
            a[i] = malloc(sizeof(double) * lengths[i / 2]);
            for (size_t j = 0; j < lengths[i / 2]; j++)
                a[i][j] = 2 * drand48() - 0.7;
        }
        write_arrays(a, lengths, file);
        ENTRY(SIZES_GIVEN, ARRAYS_GIVEN);
        write_arrays(a, lengths, file);
        for (int i = 0; i < 2 * ARRAYS; i++)
            free(a[i]);
        free(p);
    }
    return !file || fclose(file) != 0;
}
