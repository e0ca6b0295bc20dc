/* Text and bytes that are read replace active values; active values that are formatted go nowhere. */
#include <stdio.h>
#include <stdlib.h>

void top(const double *x, double *y)
{
    double w[4], t = x[0] * x[1];
    char line[64];
    float f = x[2];
    for (int i = 0; i < 4; i++)
        w[i] = x[i] * x[i + 4];
    y[0] = w[1] * w[2] * t;
    int length = snprintf(line, sizeof line, "%8.3f", y[0]);
    sscanf("skip 1.5 7 2.5", "%*s %lf %*d %lf %lf", &w[1], &t, &w[3]);
    y[1] = w[1] * w[0] * t * w[3] + length;
    FILE *file = tmpfile();
    const double table[2] = {3, 4};
    fwrite(table, sizeof *table, 2, file);
    rewind(file);
    size_t got = fread(w + 1, sizeof *w, 3, file);
    fclose(file);
    y[2] = w[2] * w[3] * x[5] + got;
    int used;
    sscanf("ab 4", "ab%n %f", &used, &f);
    y[3] = atof("1.25") * x[6] * f * used;
}
