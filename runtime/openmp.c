/* OpenMP's queries, for generated Fortran. From version 13, gfortran compiles the lines that start with `!$`
 * under -fopenmp-simd too, and then links no OpenMP library. So these ask it only if it is there. */

#define DEFINE_QUERY(NAME, absent)                                                                           \
    int NAME(void) __attribute__((weak));                                                                    \
    int adjoin_fortran_##NAME(void);                                                                         \
    int adjoin_fortran_##NAME(void)                                                                          \
    {                                                                                                        \
        return NAME ? NAME() : (absent);                                                                     \
    }

DEFINE_QUERY(omp_get_max_threads, 1)
DEFINE_QUERY(omp_get_num_threads, 1)
DEFINE_QUERY(omp_get_thread_num, 0)
/* Generated code calls this one only to learn whether it has OpenMP. */
DEFINE_QUERY(omp_get_num_procs, 0)
