double helper(double v)
{
    return v * v;
}

int count(int n)
{
    return n + 1;
}

double cost(int n, const double *x)
{
    double s = 0;
    for (int i = 0; i < count(n); i++)
        s += helper(x[i]) * helper(2);
    return s;
}
