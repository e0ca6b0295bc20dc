/* cquad(f, a, b): an adaptive midpoint rule, as a MEX file that no differentiation tool can read. */
#include "mex.h"

#include <math.h>

enum { DEEPEST = 12 };

static double evaluate(const mxArray *f, double x)
{
    mxArray *arguments[] = {(mxArray *)f, mxCreateDoubleScalar(x)};
    mxArray *result;
    mexCallMATLAB(1, &result, 2, arguments, "feval");
    double y = mxGetScalar(result);
    mxDestroyArray(arguments[1]);
    mxDestroyArray(result);
    return y;
}

/* `whole` is the estimate from the midpoint of [a, b] alone. */
static double integrate(const mxArray *f, double a, double b, double whole, int depth)
{
    double half = (b - a) / 2;
    double left = half * evaluate(f, a + half / 2), right = half * evaluate(f, b - half / 2);
    if (depth == DEEPEST || fabs(left + right - whole) <= 1e-6 * fabs(half))
        return left + right;
    return integrate(f, a, a + half, left, depth + 1) + integrate(f, a + half, b, right, depth + 1);
}

void mexFunction(int result_count, mxArray *results[], int argument_count, const mxArray *arguments[])
{
    if (argument_count != 3 || result_count > 1)
        mexErrMsgIdAndTxt("cquad:usage", "usage: q = cquad(f, a, b)");
    double a = mxGetScalar(arguments[1]), b = mxGetScalar(arguments[2]);
    double whole = (b - a) * evaluate(arguments[0], (a + b) / 2);
    results[0] = mxCreateDoubleScalar(integrate(arguments[0], a, b, whole, 0));
}
