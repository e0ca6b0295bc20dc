typedef struct {
    int k;
    double v;
} cell;

typedef int cell_diff;
double gain = 2, gainb = 5;
static double xb = 3;

static double g_fwd(double v)
{
    return v + 1;
}

double g_d(double v)
{
    return 2 * v;
}

double g(double v, cell_diff n)
{
    for (cell c = {0, v}; c.k < n; c.k++)
        v *= c.v;
    return v;
}

void f(double x, double *y)
{
    double temp = g(x, 2), tempb = g_fwd(temp), adjoin_enter = g_d(tempb), y0 = adjoin_enter * xb,
           index = gainb;
    *y = y0 * gain * index;
}
