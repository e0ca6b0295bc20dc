/* Regions: orphaned loops, sections, single and master, thread numbers, and a workspace for each thread.
 * also on threads; also in the other language */
#include <math.h>
#ifdef _OPENMP
#include <omp.h>
#else
static int omp_get_thread_num(void)
{
    return 0;
}
static int omp_get_num_threads(void)
{
    return 1;
}
#endif

enum { N = 40 };

static void smooth(const double *u, double *v)
{
#pragma omp for
    for (int i = 1; i < N - 1; i++) // explains: runs on threads
        v[i] = 0.5 * u[i] + 0.25 * sin(u[i - 1] + u[i + 1]);
}

static int share_start(int offset)
{
    return N * (omp_get_thread_num() + offset) / omp_get_num_threads();
}

void top(const double *x, double *y)
{
    double u[N], v[N], scale = 0, a = 0, b = 0, total = 0, least = 9, norm = 0;
    for (int i = 0; i < N; i++)
        u[i] = v[i] = x[i % 8] * (1 + 0.01 * i);
#pragma omp parallel
    {
        for (int step = 0; step < 2; step++) {
            smooth(u, v);
            smooth(v, u);
        }
#pragma omp single
        scale = u[3] * x[0];
#pragma omp sections nowait
        {
#pragma omp section
            a = exp(0.1 * scale) * u[5];
#pragma omp section
            b = scale * u[5] * u[6];
        }
    }
#pragma omp parallel firstprivate(a)
    {
        int first = share_start(0), limit = share_start(1);
        double own = 0, copy[N];
        for (int i = first; i < limit; i++)
            copy[i] = u[i] * v[N - 1 - i] * a;
#pragma omp barrier
        for (int i = first; i < limit; i++) {
            v[i] = copy[i] * copy[i];
            own += v[i] * b;
        }
#pragma omp critical
        total += own;
#pragma omp barrier
#pragma omp master
        total = sqrt(total);
    }
#pragma omp parallel reduction(min : least)
    {
        int rounds = 0;
        while (1) {
            smooth(v, u);
#pragma omp for reduction(+ : norm)
            for (int i = 1; i < N - 1; i++) {
                least = u[i] < least ? u[i] : least;
                norm += u[i] * x[7];
            }
            if (++rounds == 2)
                break;
        }
    }
    y[0] = total;
    y[1] = least;
    y[2] = norm;
    y[3] = a * b;
}
