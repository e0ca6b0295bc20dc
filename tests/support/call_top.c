/* Calls a case's `top`, or with -DTOP_D or -DTOP_B its derivative, once for each set of arguments on standard
 * input. ENTRY is its symbol. Results go to the file named by the argument, since a case may print. */
#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = 8, OUTPUTS = 4, STALE = 7 };

#if defined TOP_D
void ENTRY(const double *x, const double *xd, double *y, double *yd);
#elif defined TOP_B
void ENTRY(const double *x, double *xb, double *y, double *yb);
#else
void ENTRY(const double *x, double *y);
#endif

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
#if defined TOP_D || defined TOP_B
        ENTRY(x, x_derivative, y, y_derivative);
#else
        ENTRY(x, y);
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
