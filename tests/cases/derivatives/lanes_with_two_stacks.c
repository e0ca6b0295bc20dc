/* Independent columns, whose inner loop records one value on every trip and another only on some. */
static volatile int columns = 17, rows = 6;

void top(const double *x, double *y)
{
    int m = columns, n = rows;
    double v[6][17];
    for (int i = 0; i < 17; i++)
        for (int j = 0; j < 6; j++)
            v[j][i] = 0.5 * x[(i + j) % 8];
    for (int i = 0; i < m; i++) // explains: records both in arrays and on the stack
        for (int j = 1; j < n; j++) {
            if (j % 3 == 1)
                v[j][i] = 0.7 * v[j][i] * v[j - 1][i] + 0.3 * v[j][i] * v[j][i] + 0.2;
            v[j][i] = (0.4 * v[j][i] + 0.1) * (v[j - 1][i] * v[j - 1][i] + v[j][i]) + 0.3;
        }
    y[0] = v[5][0];
    y[1] = v[4][7];
    y[2] = v[2][15];
    y[3] = v[5][16];
}
