#include <stdio.h>

static void save(int step, double s)
{
    char name[32];
    snprintf(name, sizeof name, "snapshot%d.txt", step);
    FILE *out = fopen(name, "w");
    fprintf(out, "%g\n", s);
    fclose(out);
}

double run(double x)
{
    FILE *in = fopen("forcing.txt", "r");
    double s = 1, f;
    for (int step = 0; fscanf(in, "%lf", &f) == 1; step++) {
        s *= f * x;
        save(step, s);
    }
    fclose(in);
    return s;
}
