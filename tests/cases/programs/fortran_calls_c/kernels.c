double weighted_squares(int n, const double *v, double weight)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += weight * v[i] * v[i];
    return sum;
}

void square_in_place_(const int *n, double *v)
{
    for (int i = 0; i < *n; i++)
        v[i] *= v[i];
}
