/* Which trips of a parallel loop a thread runs, so that its adjoint can run the same. It needs adStack.c.
 * Each routine has a twin for Fortran. */
#ifndef ADOMP_LOADED
#define ADOMP_LOADED

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's share, from `*from` to `*to` inclusive. */
void getStaticSchedule(int first, int last, int stride, int *from, int *to);

/* For a schedule that OpenMP chooses: before the loop, at the start of each trip, and after the loop. Each
 * run of trips is followed on the stack by its first and its last, and all of them by their number. */
void initDynamicSchedule(void);
void recordDynamicSchedule(int counter, int stride);
void finalizeDynamicSchedule(void);

#ifdef __cplusplus
}
#endif

#endif
