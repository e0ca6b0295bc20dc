/* A temporary outlives its loop only by way of a jump. */
void top(const double *x, double *y)
{
    double found = 0, other = 0;
    int i = 0;
    while (i < 8) {
        found = x[i] * x[7 - i];
        if (found > 1)
            goto done;
        i++;
    }
    found = x[0];
done:
    y[0] = found;
    y[1] = y[2] = y[3] = x[3];
    for (int row = 0; row < 5; row++) {
        i = 0;
        while (i < 8) {
            other = x[i++] * x[row];
            if (other > 1.2)
                goto next_row;
        }
        other = x[1];
    next_row:
        y[1] += other;
    }
}
