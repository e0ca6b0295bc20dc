/* Whether an iteration must go on. A change of -1 starts one, which then always does. Each routine has a twin
 * for Fortran. */
#ifndef ADFIXEDPOINT_LOADED
#define ADFIXEDPOINT_LOADED

#ifdef __cplusplus
extern "C" {
#endif

/* Until the change has shrunk by this factor from the first. Iterations nest. */
int adFixedPoint_notReduced(double change, float factor);
/* Until it is within the limit. */
int adFixedPoint_tooLarge(double change, float limit);

#ifdef __cplusplus
}
#endif

#endif
