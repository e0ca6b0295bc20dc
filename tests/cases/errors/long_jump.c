// adjoin: -reverse -head 'f(f)/(x)'
#include <setjmp.h>
static jmp_buf escape;

static double g(double x)
{
    if (x < 0)
        longjmp(escape, 1);
    return x * x;
}

double f(double x)
{
    if (setjmp(escape)) // error: setjmp
        return x;
    return g(x);
}
