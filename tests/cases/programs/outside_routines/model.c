#include <stdio.h>
void log_value(const char *what, double value);
void log_array(const double *values, int n);
void report(double *values, int n);
double forcing(int step) __attribute__((const));
void fill(double *table, int n);
int converged(double residual);

void run(FILE *in, FILE *out, const double *x, double *y)
{
    double s = x[0], table[2];
    fill(table, 2);
    for (int k = 0; k < 2; k++) {
        double f = 0;
        if (fscanf(in, "%lf", &f) != 1)
            break;
        s *= f * forcing(k) * table[k] * x[1];
        log_value("s", s);
        log_array(&s, 1);
        fprintf(out, "%g\n", s);
        fwrite(&s, sizeof s, 1, out);
        fflush(out);
        if (converged(s))
            break;
    }
    *y = s;
    report(&s, 1);
}
