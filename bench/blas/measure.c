/* Times each call and its adjoint by turns, on fresh operands, and prints the best of each. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void product(int n, const double *a, const double *b, double *c);
void product_b(int n, const double *a, double *ab, const double *b, double *bb, double *c, double *cb);
void solution(int n, double *a, double *b, int *pivots);
void solution_b(int n, double *a, double *ab, double *b, double *bb, int *pivots);

enum { ROUNDS = 15, MATRICES = 6 };
typedef enum { PRODUCT, PRODUCT_ADJOINT, SOLUTION, SOLUTION_ADJOINT, RUNS } Run;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds(Run run, int n, double *room, int *pivots)
{
    size_t size = (size_t)n * (size_t)n;
    double *a = room, *b = a + size, *c = b + size, *bb = c + size, *cb = bb + size, *ab = cb + size;
    for (size_t i = 0; i < MATRICES * size; i++)
        room[i] = room + i < ab ? (double)(i * i % 1000003) / 1000003 - 0.5 : 0;
    double start = now();
    if (run == PRODUCT)
        product(n, a, b, c);
    else if (run == PRODUCT_ADJOINT)
        product_b(n, a, ab, b, bb, c, cb);
    else if (run == SOLUTION)
        solution(n, a, b, pivots);
    else
        solution_b(n, a, ab, b, bb, pivots);
    return now() - start;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 0;
    double *room = n > 0 ? calloc((size_t)n * (size_t)n, MATRICES * sizeof *room) : NULL;
    int *pivots = room ? calloc((size_t)n, sizeof *pivots) : NULL;
    if (!pivots) {
        free(room);
        fputs("the order must be a positive number, and its matrices must fit in memory\n", stderr);
        return EXIT_FAILURE;
    }
    double best[RUNS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++)
        for (Run run = 0; run < RUNS; run++)
            best[run] = fmin(best[run], seconds(run, n, room, pivots));
    for (Run run = 0; run < RUNS; run += 2)
        printf("%s  n = %d  call %.1f ms  adjoint %.1f ms  ratio %.2f\n", run == PRODUCT ? "dgemm" : "dgesv",
               n, 1e3 * best[run], 1e3 * best[run + 1], best[run + 1] / best[run]);
    free(room);
    free(pivots);
    return EXIT_SUCCESS;
}
