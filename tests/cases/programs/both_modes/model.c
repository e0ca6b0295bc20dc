typedef struct {
    int n;
    const double *data;
} View;

double scale = 2;

int count(const View *v)
{
    return v->n;
}

double f(const View *v)
{
    double sum = 0;
    for (int i = 0; i < count(v); i++)
        sum += scale * v->data[i] * v->data[i];
    return sum;
}

void g(double a, double b, const double *c, double *y, double *z)
{
    (void)b;
    (void)c;
    *y = a * a;
    *z = 1;
}
