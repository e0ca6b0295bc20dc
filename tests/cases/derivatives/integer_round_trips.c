/* Reals go through integers, booleans and enumerations, which carry no derivative. */
void top(const double *x, double *y)
{
    static const double table[] = {0, 1, 4, 9, 16, 25, 36, 49};
    double bins[4] = {0};
    int count = 0;
    _Bool any = 0;
    for (int i = 0; i < 8; i++) {
        double t = 3 * x[i];
        int k = t;
        t -= k;
        count += t * 2;
        any |= (_Bool)t;
        unsigned char c = 100 * x[i];
        bins[k % 4] += (1 - t) * table[k] + t * table[k + 1] + (c & 1) * x[i];
        count *= 1.5;
    }
    for (int i = 0; i < 4; i++)
        y[i] = bins[i] * any + x[i] * (count % 3) + !x[i] + (x[i] && x[7]) * x[6];
}
