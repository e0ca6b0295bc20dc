/* A determinant by recursive expansion in minors. n = order (below 32). x = the matrix.
   sizes: 0 49 7
   sizes: 0 100 10 */
static double minor_of(int order, const double *a, int row, int used)
{
    if (row == order)
        return 1;
    double sum = 0, sign = 1;
    for (int col = 0; col < order; col++)
        if (!(used & (1 << col))) {
            sum += sign * a[row * order + col] * minor_of(order, a, row + 1, used | (1 << col));
            sign = -sign;
        }
    return sum;
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    y[0] = minor_of(n[0], x, 0, 0);
}
