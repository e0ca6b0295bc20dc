void init_(const double *value);
void solve_(void (*step)(double *), double *u);

void square(double *u)
{
    *u *= *u;
}

void model(double *u)
{
    double gain = 2;
    init_(&gain);
    solve_(square, u);
}
