/* Unrolling the middle loop leaves an inner one from 0 up to an unsigned 0. */
void top(const double *x, double *y)
{
    y[0] = y[1] = y[2] = y[3] = 1;
    for (int step = 0; step < 5; step++)
        for (unsigned i = 0; i < 3; i++)
            for (unsigned j = 0; j < i; j++)
                y[i] *= x[j + step];
}
