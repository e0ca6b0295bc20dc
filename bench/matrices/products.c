/* Times a Hessian-vector product beside a gradient, after checking it against differences of gradients.
 *
 * Usage: products M N WIDTH LENGTH_OF_DATA
 * Prints the seconds of each.
 */
#include "kernels/kernel.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void kernel_b(SIZES const double *data, const double *x, double *xb, double *y, double *yb);
void kernel_hvp(SIZES const double *data, const double *x, double *y, const double *vector, double *product);

enum { ARGUMENTS = 5, MATRICES_DIFFER = 3 };

static double *vector, *product, *gradient;

static void find_gradient(const Problem *problem)
{
    double seed = 1;
    memset(gradient, 0, (size_t)problem->n * sizeof *gradient);
    kernel_b(SIZES_OF(problem) problem->data, problem->x, gradient, problem->y, &seed);
}

static void find_product(const Problem *problem)
{
    kernel_hvp(SIZES_OF(problem) problem->data, problem->x, problem->y, vector, product);
}

/* Moves the point along the vector, and adds a multiple of the gradient there to the product. */
static void add_gradient(const Problem *problem, double distance, double weight)
{
    for (int i = 0; i < problem->n; i++)
        problem->x[i] += distance * vector[i];
    find_gradient(problem);
    for (int i = 0; i < problem->n; i++)
        product[i] += weight * gradient[i];
}

static double length_of(const double *reals, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += reals[i] * reals[i];
    return sqrt(sum);
}

int main(int count, char **arguments)
{
    if (count != ARGUMENTS)
        return EXIT_FAILURE;
    Problem problem = problem_from(arguments + 1);
    vector = zeros((size_t)problem.n, sizeof *vector);
    product = zeros((size_t)problem.n, sizeof *product);
    gradient = zeros((size_t)problem.n, sizeof *gradient);
    for (int i = 0; i < problem.n; i++)
        vector[i] = cos(i);
    find_product(&problem);
    double length = length_of(product, problem.n), step = 1e-5;
    add_gradient(&problem, step, -0.5 / step);
    add_gradient(&problem, -2 * step, 0.5 / step);
    if (!(length_of(product, problem.n) < 1e-6 * length))
        return MATRICES_DIFFER;
    printf("%g %g\n", best_seconds(find_product, &problem), best_seconds(find_gradient, &problem));
    return EXIT_SUCCESS;
}
