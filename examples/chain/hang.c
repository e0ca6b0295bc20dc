/* Finds the shape of the chain of model.c with Ipopt, from a sparse Jacobian and a sparse Hessian. */
#include <IpStdCInterface.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double energy(int links, const double *joints);
void stretches(int links, double length, const double *joints, double *ratios);
/* The Makefile has the commands that write these. */
double energy_jac(int links, const double *joints, double *jacobian);
void stretches_jac(int links, double length, const double *joints, double *ratios, int capacity, int *starts,
                   int *columns, double *values);
double lagrangian_hes(int links, double length, const double *joints, double weight,
                      const double *multipliers, int capacity, int *starts, int *columns, double *values);

enum { LINKS = 200, UNKNOWNS = 2 * (LINKS + 1), CAPACITY = 4 * UNKNOWNS };

/* The ends are at -1 and 1, so with this length the curve is cosh(x) - cosh(1). */
static const double length = 2.3504023872876028;

typedef struct {
    int starts[UNKNOWNS + 1], columns[CAPACITY];
    double values[CAPACITY];
} Matrix;

static Matrix jacobian, hessian;

static void find_jacobian(const double *joints)
{
    double unused[LINKS];
    stretches_jac(LINKS, length, joints, unused, CAPACITY, jacobian.starts, jacobian.columns,
                  jacobian.values);
}

static void find_hessian(const double *joints, double weight, const double *multipliers)
{
    lagrangian_hes(LINKS, length, joints, weight, multipliers, CAPACITY, hessian.starts, hessian.columns,
                   hessian.values);
}

/* Ipopt lists each entry's row and column, and of a Hessian takes the lower triangle. Returns the number of
 * entries, and gives the first `room` of them to whichever arrays there are. */
static int list_entries(const Matrix *matrix, int room, int *rows, int *columns, double *values)
{
    int count = 0;
    for (int row = 0; row < (matrix == &hessian ? UNKNOWNS : LINKS); row++)
        for (int at = matrix->starts[row]; at < matrix->starts[row + 1] && at < CAPACITY; at++) {
            if (matrix == &hessian && matrix->columns[at] > row)
                break;
            if (count < room && values) {
                values[count] = matrix->values[at];
            } else if (count < room) {
                rows[count] = row;
                columns[count] = matrix->columns[at];
            }
            count++;
        }
    return count;
}

/* Ipopt's callbacks have many arguments that a problem of fixed size does not need. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static Bool give_energy(int n, double *joints, Bool is_new, double *value, void *data)
{
    *value = energy(LINKS, joints);
    return TRUE;
}

static Bool give_gradient(int n, double *joints, Bool is_new, double *gradient, void *data)
{
    energy_jac(LINKS, joints, gradient);
    return TRUE;
}

static Bool give_stretches(int n, double *joints, Bool is_new, int m, double *ratios, void *data)
{
    stretches(LINKS, length, joints, ratios);
    return TRUE;
}

/* Without `values`, Ipopt asks for the pattern. That must not grow later, which another branch could make it.
 */
static Bool give_jacobian(int n, double *joints, Bool is_new, int m, int count, int *rows, int *columns,
                          double *values, void *data)
{
    if (values)
        find_jacobian(joints);
    return list_entries(&jacobian, count, rows, columns, values) == count;
}

static Bool give_hessian(int n, double *joints, Bool is_new, double weight, int m, double *multipliers,
                         Bool are_new, int count, int *rows, int *columns, double *values, void *data)
{
    if (values)
        find_hessian(joints, weight, multipliers);
    return list_entries(&hessian, count, rows, columns, values) == count;
}

int main(void)
{
    double joints[UNKNOWNS], lowest[UNKNOWNS], highest[UNKNOWNS], ones[LINKS];
    for (int i = 0; i < UNKNOWNS; i++) {
        int joint = i / 2;
        double across = 2.0 * joint / LINKS - 1;
        joints[i] = i % 2 ? (across * across - 1) / 2 : across;
        lowest[i] = joint % LINKS ? -INFINITY : joints[i];
        highest[i] = joint % LINKS ? INFINITY : joints[i];
    }
    for (int i = 0; i < LINKS; i++)
        ones[i] = 1;
    find_jacobian(joints);
    find_hessian(joints, 1, ones);
    IpoptProblem problem = CreateIpoptProblem(UNKNOWNS, lowest, highest, LINKS, ones, ones,
                                              list_entries(&jacobian, 0, NULL, NULL, NULL),
                                              list_entries(&hessian, 0, NULL, NULL, NULL), 0, give_energy,
                                              give_stretches, give_gradient, give_jacobian, give_hessian);
    enum ApplicationReturnStatus status = IpoptSolve(problem, joints, NULL, NULL, NULL, NULL, NULL, NULL);
    FreeIpoptProblem(problem);
    printf("the middle sags by %.5f, and a catenary by %.5f\n", -joints[LINKS + 1], cosh(1) - 1);
    return status == Solve_Succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
