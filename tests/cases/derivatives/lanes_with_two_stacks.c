/* Independent columns, whose inner loop records one value on every trip and another only on some. */
static volatile int columns = 17, rows = 6;

void top(const double *x, double *y)
{
    int m = columns, n = rows;
    double v[6 * 17];
    for (int i = 0; i < 17; i++)
        for (int j = 0; j < 6; j++)
            v[j * 17 + i] = 0.5 * x[(i + j) % 8];
    for (int i = 0; i < m; i++) // explains: records both in arrays and on the stack
        for (int j = 1; j < n; j++) {
            if (j % 3 == 1)
                v[j * m + i] =
                    0.7 * v[j * m + i] * v[(j - 1) * m + i] + 0.3 * v[j * m + i] * v[j * m + i] + 0.2;
            v[j * m + i] =
                (0.4 * v[j * m + i] + 0.1) * (v[(j - 1) * m + i] * v[(j - 1) * m + i] + v[j * m + i]) + 0.3;
        }
    y[0] = v[5 * 17];
    y[1] = v[4 * 17 + 7];
    y[2] = v[2 * 17 + 15];
    y[3] = v[5 * 17 + 16];
}
