/* log(sum(exp(x))), shifted by the largest entry. n = entries.
   sizes: 0 5000 5000
   sizes: 0 1280000 1280000 */
#include <math.h>

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int count = n[0];
    double top = x[0];
    for (int i = 1; i < count; i++)
        if (x[i] > top)
            top = x[i];
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += exp(x[i] - top);
    y[0] = log(sum) + top;
}
