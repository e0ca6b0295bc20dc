static double weights[3];

void set_weights(double first)
{
    for (int i = 0; i < 3; i++)
        weights[i] = first + i;
}

void weighted_squares(const double *x, double *y)
{
    *y = 0;
    for (int i = 0; i < 3; i++)
        *y += weights[i] * x[i] * x[i];
}
