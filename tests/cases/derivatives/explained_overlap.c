/* A loop that is vectorised or not, as a test at run time finds its arrays: apart, shifted or the same. */
static volatile int size = 21, shifts[] = {22, 1, 0};

void top(const double *x, double *y)
{
    int n = size;
    double a[2 * n + 1];
    for (int i = 0; i <= 2 * n; i++)
        a[i] = 0.5 * x[i % 8];
    for (int k = 0; k < 3; k++) {
        double *b = a + shifts[k];
        for (int i = 0; i < n; i++) // explains: if a test at run time finds its arrays apart
            b[i] = 0.5 * a[i] * b[i] + 0.3;
        y[k] = b[2] * b[n - 1];
    }
    y[3] = a[n];
}
