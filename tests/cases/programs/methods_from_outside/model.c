typedef struct {
    double (*f)(double, void *);
    void *data;
} function;

double scaled(double x, void *data)
{
    return x * x * *(double *)data;
}

double measure(const function *g, double x)
{
    return g->f(g->f(x, g->data), g->data);
}
