/* Calls a case's `top`, or with -DTANGENT or -DREVERSE its derivative, once for each set of arguments on
 * standard input. Results go to the file named by the argument, since a case may print. */
#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = 8, OUTPUTS = 4, STALE = 7 };

void top(const double *x, double *y);
void top_d(const double *x, const double *xd, double *y, double *yd);
void top_b(const double *x, double *xb, double *y, double *yb);

static int read_vector(double *vector, int length)
{
    for (int i = 0; i < length; i++) {
        char word[64];
        if (scanf("%63s", word) != 1)
            return 0;
        vector[i] = strtod(word, NULL);
    }
    return 1;
}

static void write_vector(FILE *results, const double *vector, int length)
{
    for (int i = 0; i < length; i++)
        fprintf(results, "%.17g%c", vector[i], i + 1 < length ? ' ' : '\n');
}

int main(int argc, char **argv)
{
    FILE *results = fopen(argv[argc - 1], "w");
    if (!results)
        return EXIT_FAILURE;
    /* On the heap, where the address sanitizer guards both ends of each. */
    double *x = calloc(INPUTS, sizeof *x), *x_derivative = calloc(INPUTS, sizeof *x);
    double *y = calloc(OUTPUTS, sizeof *y), *y_derivative = calloc(OUTPUTS, sizeof *y);
    while (read_vector(x, INPUTS) && read_vector(x_derivative, INPUTS) &&
           read_vector(y_derivative, OUTPUTS)) {
        for (int i = 0; i < OUTPUTS; i++)
            y[i] = STALE;
#if defined TANGENT
        top_d(x, x_derivative, y, y_derivative);
#elif defined REVERSE
        top_b(x, x_derivative, y, y_derivative);
#else
        top(x, y);
#endif
        write_vector(results, x, INPUTS);
        write_vector(results, x_derivative, INPUTS);
        write_vector(results, y, OUTPUTS);
        write_vector(results, y_derivative, OUTPUTS);
    }
    free(x);
    free(x_derivative);
    free(y);
    free(y_derivative);
    return fclose(results) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
