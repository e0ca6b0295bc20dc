/* The k-means cost. n = points, centres, dimensions. p = the points; x = the centres.
   sizes: 8000 80 1000 10 8
   sizes: 320000 3200 10000 100 32 */
static double distance2(int d, const double *a, const double *b)
{
    double sum = 0;
    for (int j = 0; j < d; j++)
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    return sum;
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int points = n[0], centres = n[1], d = n[2];
    double total = 0;
    for (int i = 0; i < points; i++) {
        double nearest = 1e300;
        for (int k = 0; k < centres; k++) {
            double candidate = distance2(d, &p[i * d], &x[k * d]);
            if (candidate < nearest)
                nearest = candidate;
        }
        total += nearest;
    }
    y[0] = total;
}
