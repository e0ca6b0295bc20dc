#include "adOMP.h"

#include "adStack.h"

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_num_threads() 1
#define omp_get_thread_num() 0
#endif

static struct {
    int count, first, last;
} runs;
#ifdef _OPENMP
#pragma omp threadprivate(runs)
#endif

/* As schedule(static) has it: the first threads take one more each. */
void getStaticSchedule(int first, int last, int stride, int *from, int *to)
{
    long long trips = ((long long)last - first + stride) / stride;
    trips = trips > 0 ? trips : 0;
    long long thread = omp_get_thread_num();
    long long each = trips / omp_get_num_threads(), longer = trips % omp_get_num_threads();
    long long before = thread * each + (thread < longer ? thread : longer);
    *from = (int)(first + before * stride);
    *to = (int)(first + (before + each + (thread < longer) - 1) * stride);
}

void initDynamicSchedule(void)
{
    runs.count = 0;
}

static void end_run(void)
{
    if (runs.count) {
        pushInteger4(runs.first);
        pushInteger4(runs.last);
    }
}

void recordDynamicSchedule(int counter, int stride)
{
    if (!runs.count || counter != (long long)runs.last + stride) {
        end_run();
        runs.count++;
        runs.first = counter;
    }
    runs.last = counter;
}

void finalizeDynamicSchedule(void)
{
    end_run();
    pushInteger4(runs.count);
}

/* clang-format off */
void getstaticschedule_(const int *first, const int *last, const int *stride, int *from, int *to) { getStaticSchedule(*first, *last, *stride, from, to); }
void initdynamicschedule_(void) { initDynamicSchedule(); }
void recorddynamicschedule_(const int *counter, const int *stride) { recordDynamicSchedule(*counter, *stride); }
void finalizedynamicschedule_(void) { finalizeDynamicSchedule(); }
/* clang-format on */
