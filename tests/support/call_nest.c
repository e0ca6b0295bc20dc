/* Calls a random nest, or one of its derivatives, on arrays of exactly the right lengths.
 *
 * Each line of input is n, m, where in u's block x starts, and the lengths of x, w, u, v and y. For each, the
 * output file gets every array and its derivative, before the call and after it, as doubles. The numbers
 * before are always the same. */
#include <stdio.h>
#include <stdlib.h>

/* u starts one element into its block, so x can be before it, on it or after it. */
enum { ARRAYS = 5, X = 0, U = 4, APART = -1 };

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

static double *random_array(size_t length)
{
    double *array = malloc(sizeof(double) * length);
    for (size_t i = 0; i < length; i++)
        array[i] = 2 * drand48() - 0.7;
    return array;
}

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
    int start = APART;
    size_t lengths[ARRAYS];
    srand48(1);
    while (file && scanf("%d %d %d %zu %zu %zu %zu %zu", &n, &m, &start, lengths, lengths + 1, lengths + 2,
                         lengths + 3, lengths + 4) == 3 + ARRAYS) {
        int *p = malloc(sizeof(int) * (size_t)n);
        for (int i = 0; i < n; i++)
            p[i] = BASE + (int)(drand48() * n);
        double *blocks[2 * ARRAYS];
        double *a[2 * ARRAYS];
        for (int i = 0; i < 2 * ARRAYS; i++)
            a[i] = blocks[i] = random_array(lengths[i / 2] + (start == APART ? 0 : 2));
        for (int i = 0; start != APART && i < 2; i++) {
            a[X + i] = blocks[U + i] + start;
            a[U + i] = blocks[U + i] + 1;
        }
        write_arrays(a, lengths, file);
        ENTRY(SIZES_GIVEN, ARRAYS_GIVEN);
        write_arrays(a, lengths, file);
        for (int i = 0; i < 2 * ARRAYS; i++)
            free(blocks[i]);
        free(p);
    }
    return !file || fclose(file) != 0;
}
