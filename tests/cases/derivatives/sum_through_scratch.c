/* A running sum that the adjoint needs only by way of a trip's own array, so the sweeps can't be fused.
 * also as a Hessian */
static volatile int size = 11;

void top(const double *x, double *y)
{
    int n = size;
    double a[8], t[n], stored = 0, steering = 0;
    for (int i = 0; i < 8; i++)
        a[i] = x[i];
    for (int k = 0; k < n; k++) { // explains: the sweeps are not fused
        for (int i = 0; i < n; i++)
            t[i] = 0.6 * stored + a[i % 8];
        for (int i = 1; i < n; i++)
            stored += 0.002 * t[i] * t[i - 1];
    }
    for (int k = 0; k < n; k++) { // explains: the sweeps are not fused
        for (int i = 0; i < n; i++)
            if (steering > 2)
                t[i] = 0.5;
            else
                t[i] = a[i % 8];
        for (int i = 1; i < n; i++)
            steering += 0.1 * t[i] * t[i - 1];
    }
    y[0] = stored;
    y[1] = steering;
    y[2] = y[3] = 0;
}
