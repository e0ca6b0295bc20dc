/* Calls a case's `top`, or with -DTOP_D, -DTOP_B, -DTOP_JAC and so on its derivative, once for each set of
 * arguments on standard input. ENTRY is its symbol. Results go to the file named by the argument, since a
 * case may print. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INPUTS = 8, OUTPUTS = 4, STALE = 7 };

#ifdef FORTRAN
#define IS_FORTRAN 1
#define COUNT(count) &(count)
#else
#define IS_FORTRAN 0
#define COUNT(count) (count)
#endif

#if defined TOP_D
void ENTRY(const double *x, const double *xd, double *y, double *yd);
#elif defined TOP_B
void ENTRY(const double *x, double *xb, double *y, double *yb);
#elif defined TOP_FWD
#ifdef FORTRAN
#define BACKWARD top_bwd_
#else
#define BACKWARD top_bwd
#endif
void ENTRY(const double *x, double *xb, double *y, double *yb);
void BACKWARD(const double *x, double *xb, double *y, double *yb);

/* The sweep that counts follows others, and the caller's own use of the results. */
static void sweep_repeatedly(const double *x, double *xb, double *y, double *yb)
{
    double given_xb[INPUTS], given_yb[OUTPUTS], values[OUTPUTS];
    memcpy(given_xb, xb, sizeof given_xb);
    memcpy(given_yb, yb, sizeof given_yb);
    ENTRY(x, xb, y, yb);
    memcpy(values, y, sizeof values);
    for (int sweep = 0; sweep < 2; sweep++) {
        for (int i = 0; i < OUTPUTS; i++)
            y[i] = yb[i] = STALE + i;
        BACKWARD(x, xb, y, yb);
    }
    memcpy(xb, given_xb, sizeof given_xb);
    memcpy(yb, given_yb, sizeof given_yb);
    BACKWARD(x, xb, y, yb);
    memcpy(y, values, sizeof values);
}
#elif defined TOP_JAC
void ENTRY(const double *x, double *y, double *jacobian);

/* The matrix stands in for a tangent. */
static void multiply(const double *x, const double *xd, double *y, double *yd)
{
    double *jacobian = malloc(sizeof(double[OUTPUTS][INPUTS]));
    ENTRY(x, y, jacobian);
    for (int i = 0; i < OUTPUTS; i++) {
        yd[i] = 0;
        for (int j = 0; j < INPUTS; j++)
            yd[i] += jacobian[IS_FORTRAN ? i + OUTPUTS * j : INPUTS * i + j] * xd[j];
    }
    free(jacobian);
}
#elif defined TOP_JAC_SPARSE || defined TOP_HES_SPARSE
#ifdef FORTRAN
void ENTRY(const double *x, double *y, const int *capacity, int *starts, int *columns, double *values);
#else
void ENTRY(const double *x, double *y, int capacity, int *starts, int *columns, double *values);
#endif

#ifdef TOP_HES_SPARSE
enum { ROWS = OUTPUTS * INPUTS };
#else
enum { ROWS = OUTPUTS };
#endif

static void multiply(const double *x, const double *xd, double *y, double *yd)
{
    int capacity = ROWS * INPUTS, starts[ROWS + 1], columns[ROWS * INPUTS];
    double values[ROWS * INPUTS];
    ENTRY(x, y, COUNT(capacity), starts, columns, values);
    for (int i = 0; i < ROWS; i++) {
        yd[i] = 0;
        for (int at = starts[i] - IS_FORTRAN; at < starts[i + 1] - IS_FORTRAN; at++)
            yd[i] += values[at] * xd[columns[at] - IS_FORTRAN];
    }
}
#elif defined TOP_HES
void ENTRY(const double *x, double *y, double *hessian);

static void multiply(const double *x, const double *xd, double *y, double *products)
{
    double *hessian = malloc(sizeof(double[OUTPUTS][INPUTS][INPUTS]));
    ENTRY(x, y, hessian);
    for (int i = 0; i < OUTPUTS * INPUTS; i++) {
        products[i] = 0;
        for (int j = 0; j < INPUTS; j++)
            products[i] += hessian[INPUTS * i + j] * xd[j];
    }
    free(hessian);
}
#elif defined TOP_HVP
void ENTRY(const double *x, double *y, const double *vector, double *product);

static void multiply(const double *x, const double *xd, double *y, double *products)
{
    ENTRY(x, y, xd, products);
}
#elif defined TOP_HDIAG
void ENTRY(const double *x, double *y, double *diagonal);

static void multiply(const double *x, const double *xd, double *y, double *products)
{
    ENTRY(x, y, products);
    for (int i = 0; i < OUTPUTS * INPUTS; i++)
        products[i] *= xd[i % INPUTS];
}
#elif defined TOP_DV || defined TOP_BV
enum { STRIDE = 4 };
typedef double Row[STRIDE];

#ifdef FORTRAN
void ENTRY(const double *x, Row *x_derivative, double *y, Row *y_derivative, const int *count);
#else
void ENTRY(const double *x, Row *x_derivative, double *y, Row *y_derivative, int count);
#endif

static double filler(int element, int direction)
{
    return 0.5 + element - (1.25 * direction);
}

static Row *spread(const double *vector, int length, int chosen)
{
    Row *rows = calloc((size_t)length, sizeof *rows);
    for (int i = 0; i < length; i++)
        for (int k = 0; k < STRIDE; k++)
            rows[i][k] = k == chosen ? vector[i] : filler(i, k);
    return rows;
}

static void gather(double *vector, Row *rows, int length, int chosen, int count)
{
    for (int i = 0; i < length; i++) {
        vector[i] = rows[i][chosen];
        for (int k = count; k < STRIDE; k++)
            if (rows[i][k] != filler(i, k) && rows[i][k] != 0) {
                fputs("a direction beyond nbdirs was computed\n", stderr);
                exit(EXIT_FAILURE);
            }
    }
    free(rows);
}

/* The vectors go in one direction, and other numbers in the rest. Calls take turns over the directions, and
 * over full and partial rows. */
static void call_with_directions(const double *x, double *x_derivative, double *y, double *y_derivative)
{
    static int calls;
    int turn = calls++ % (2 * STRIDE - 1);
    int count = turn < STRIDE ? STRIDE : STRIDE - 1, chosen = turn % STRIDE;
    Row *x_rows = spread(x_derivative, INPUTS, chosen), *y_rows = spread(y_derivative, OUTPUTS, chosen);
    ENTRY(x, x_rows, y, y_rows, COUNT(count));
    gather(x_derivative, x_rows, INPUTS, chosen, count);
    gather(y_derivative, y_rows, OUTPUTS, chosen, count);
}
#else
void ENTRY(const double *x, double *y);
#endif

#if defined TOP_HES || defined TOP_HES_SPARSE || defined TOP_HVP || defined TOP_HDIAG
#define IS_HESSIAN

/* Overwrites the vector with the weighted sum of its products with the Hessians. */
static void weigh_products(const double *x, double *vector, double *y, const double *weights)
{
    double *products = malloc(sizeof(double[OUTPUTS][INPUTS]));
    multiply(x, vector, y, products);
    memset(vector, 0, sizeof(double[INPUTS]));
    for (int i = 0; i < OUTPUTS * INPUTS; i++)
        vector[i % INPUTS] += weights[i / INPUTS] * products[i];
    free(products);
}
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
#elif defined TOP_JAC || defined TOP_JAC_SPARSE
        multiply(x, x_derivative, y, y_derivative);
#elif defined IS_HESSIAN
        weigh_products(x, x_derivative, y, y_derivative);
#elif defined TOP_FWD
        sweep_repeatedly(x, x_derivative, y, y_derivative);
#elif defined TOP_DV || defined TOP_BV
        call_with_directions(x, x_derivative, y, y_derivative);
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
