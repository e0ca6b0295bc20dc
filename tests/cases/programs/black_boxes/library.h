typedef struct {
    int count;
    double *values;
} Vector;

void square(int n, double *u);
double blend(double a, const double *b, double c);
int halve(double *a);
double apply(double (*f)(double), const char *name, double a);
void scale(const Vector *v, double *total);
void twist(double *u);
double product(int n, const double *u, double weight);
void spread(int n, double a, double *out);
