/* What the kernels share. Each is compiled as C, and for ADOL-C as C++ with another type of real.
 *
 * A kernel gives m outputs from n unknowns. `width` is the length of a grid's rows, or the number of samples.
 * Its comment says which matrix is wanted, and has a line `sizes: M N WIDTH LENGTH_OF_DATA` for each size.
 */
#include <math.h>

#ifndef __cplusplus
typedef double real;
#endif

#ifdef CONSTANT_SIZES
enum { CONSTANT_SIZES };
#define SIZES
#else
#define SIZES int m, int n, int width,
#endif

void kernel(SIZES const double *data, const real *x, real *y);
