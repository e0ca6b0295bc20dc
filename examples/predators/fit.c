/* Fits the model of model.c to a record, with cminpack's Levenberg-Marquardt solver. */
#include <cminpack.h>
#include <stdio.h>
#include <stdlib.h>

void stray(const double *parameters, int samples, double interval, const double *counted, double *residuals);
/* From: adjoin -jacobian -head 'stray(residuals[2*samples])/(parameters[6])' model.c */
void stray_jac(const double *parameters, int samples, double interval, const double *counted,
               double *residuals, double *jacobian);

enum { PARAMETERS = 6, SAMPLES = 16, RESIDUALS = 2 * SAMPLES, WORK = 5 * PARAMETERS + RESIDUALS };
enum { WANTS_JACOBIAN = 2, LAST_SUCCESS = 3 }; /* cminpack's codes */

/* Simulated with parameters 0.6, 0.03, 0.02, 0.8, 30 and 6, plus noise of up to 1, and rounded. */
static const double interval = 1;
static const double counted[RESIDUALS] = {29, 5,  45, 5, 69, 7, 87, 18, 67, 41, 29, 48, 17, 33, 14, 19,
                                          16, 11, 21, 7, 33, 6, 51, 6,  74, 8,  89, 22, 58, 46, 27, 44};

static int evaluate(void *jacobians, int m, int n, const double *parameters, double *residuals,
                    double *by_columns, int column_length, int wanted)
{
    if (wanted != WANTS_JACOBIAN) {
        stray(parameters, SAMPLES, interval, counted, residuals);
        return 0;
    }
    double unused[RESIDUALS], by_rows[RESIDUALS * PARAMETERS];
    stray_jac(parameters, SAMPLES, interval, counted, unused, by_rows);
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++)
            by_columns[column * column_length + row] = by_rows[row * n + column];
    ++*(int *)jacobians;
    return 0;
}

int main(void)
{
    double parameters[PARAMETERS] = {0.5, 0.025, 0.025, 0.9, 25, 5};
    double residuals[RESIDUALS], jacobian[RESIDUALS * PARAMETERS], work[WORK];
    int pivots[PARAMETERS], jacobians = 0;
    int status = lmder1(evaluate, &jacobians, RESIDUALS, PARAMETERS, parameters, residuals, jacobian,
                        RESIDUALS, 1e-10, pivots, work, WORK);
    printf("after %d Jacobians the residuals have length %.3f\nparameters:", jacobians,
           enorm(RESIDUALS, residuals));
    for (int i = 0; i < PARAMETERS; i++)
        printf(" %.4g", parameters[i]);
    putchar('\n');
    return status > 0 && status <= LAST_SUCCESS ? EXIT_SUCCESS : EXIT_FAILURE;
}
