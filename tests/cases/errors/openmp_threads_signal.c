// adjoin: -reverse -head 'f(y)/(x)'
// says: depends on thread numbers
#include <omp.h>

void f(double x, double *y)
{
    int ready = 0;
#pragma omp parallel num_threads(2) // error: signal to each other with a flush
    if (omp_get_thread_num() == 1) {
        y[0] = x;
        ready = 1;
    } else {
        while (!ready) {
#pragma omp flush
        }
        y[1] = y[0] * x;
    }
}
