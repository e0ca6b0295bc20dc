/* Its tables are not const, and routines outside the head use them, but nothing ever writes them. */
typedef struct {
    double *coefficients;
    int count;
} Series;

static double square_terms[] = {1, 2, 3};
static Series square = {square_terms, 3};

static double evaluate(const Series *series, double x)
{
    double sum = 0;
    for (int i = 0; i < series->count; i++)
        sum = sum * x + series->coefficients[i];
    return sum;
}

double fixed(double x)
{
    return evaluate(&square, x);
}

double fixed_at_one(void)
{
    return evaluate(&square, 1);
}
