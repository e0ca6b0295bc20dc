#include "expect.h"
#include "model.h"

#include <adjoin.h>

int fit_jac(int m, int n, const double *x, double *r, double *jacobian);
double energy_jac(int count, const Body *body, const Model *model, double scale, double *jacobian);
void advance_jac(const int *size, double *u, double rate, double *jacobian);
void turn_jac(const float complex *z, float angle, float complex *w, float *jacobian);
void noisy_jac(int n, const double *x, double *y, double *jacobian);
typedef void Sparse(int n, const double *u, double *f, int capacity, int *starts, int *columns,
                    double *values);
Sparse upwind_jac, upwind_jacback;

enum { MOST = 40 };

static double x[MOST], y[MOST], jacobian[MOST * (MOST + 1)];

static void fill(void)
{
    for (int i = 0; i < MOST; i++)
        x[i] = 0.5 + 0.1 * i;
}

static void check_fit(int m, int n)
{
    double wanted[MOST];
    fit(m, n, x, wanted);
    EXPECT(fit_jac(m, n, x, y, jacobian) == m + n);
    for (int i = 0; i < m; i++) {
        EXPECT_NEAR(y[i], wanted[i]);
        for (int j = 0; j < n; j++)
            EXPECT_NEAR(jacobian[i * n + j], (i + 1) * cos(x[j] * (i + 1) + j));
    }
}

static void check_records(void)
{
    const Body body[2] = {{0, {1, 2}, 3}, {0, {4, 5}, 6}};
    double scratch[2];
    const Model model = {2, x, scratch};
    double value = energy_jac(2, body, &model, 0.5, jacobian);
    EXPECT_NEAR(value, energy(2, body, &model, 0.5));
    for (int k = 0; k < 4; k++) {
        EXPECT_NEAR(jacobian[k], 4.5 * body[k / 2].mass * x[k]);
        EXPECT_NEAR(jacobian[4 + k], 4.5 * body[k / 2].mass * body[k / 2].at[k % 2]);
    }
    EXPECT_NEAR(jacobian[8], value / 0.5);
    EXPECT_NEAR(jacobian[9], value / gravity);
}

/* Every pass must find the state as the first did. */
static void check_update(void)
{
    double u[MOST];
    for (int i = 0; i < MOST; i++)
        u[i] = x[i];
    advance_jac(&(int){MOST}, u, 3, jacobian);
    EXPECT(steps_taken == 1);
    for (int i = 1; i < MOST; i++) {
        EXPECT_NEAR(u[i], x[i] * x[i] + 3 * x[0]);
        for (int j = 0; j <= MOST; j++)
            EXPECT_NEAR(jacobian[i * (MOST + 1) + j], j == 0 ? 3 : j == i ? 2 * x[i] : j == MOST ? x[0] : 0);
    }
}

static void check_complex(void)
{
    const float wanted[] = {2, -5, -4, 5, 2, 3};
    float complex w = 0;
    float matrix[6];
    turn_jac(&(float complex){3 + 4 * I}, 5, &w, matrix);
    for (int k = 0; k < 6; k++)
        EXPECT_NEAR(matrix[k], wanted[k]);
}

static void check_effects(void)
{
    noisy_jac(MOST, x, y, jacobian);
    EXPECT(noises == MOST);
    for (int i = 0; i < MOST; i++)
        EXPECT_NEAR(jacobian[i * MOST + i] * x[i], y[i]);
}

/* The first point has only zeros, and the second takes other branches. */
static void check_sparse(Sparse *routine, int n)
{
    enum { LONG = 1000 };
    static double u[LONG], f[LONG], values[3 * LONG];
    static int starts[LONG + 1], columns[3 * LONG];
    for (int i = 0; i < n; i++)
        u[i] = 0;
    routine(n, u, f, 0, starts, NULL, NULL);
    EXPECT(starts[n] == 2 * n);
    for (int i = 0; i < n; i++)
        u[i] = i % 7 == 3 ? -1 - i : 1 + i;
    routine(n, u, f, 0, starts, NULL, NULL);
    /* This call finds the pattern settled, and may use the last one's seeds. */
    routine(n, u, f, 3 * n, starts, columns, values);
    EXPECT(starts[n] == 2 * n + (n + 3) / 7);
    for (int i = 0; i < n; i++) {
        int other = (i + (u[i] >= 0 ? n - 1 : 1)) % n;
        EXPECT_NEAR(f[i], u[i] * u[other]);
        for (int at = starts[i]; at < starts[i + 1]; at++) {
            EXPECT(at == starts[i] || columns[at - 1] < columns[at]);
            EXPECT_NEAR(values[at], columns[at] == i ? u[other] : columns[at] == other ? u[i] : 0);
        }
    }
}

int main(void)
{
    fill();
    const int shapes[][2] = {{3, 2}, {MOST, 19}, {2, MOST}, {11, MOST}, {0, 3}, {3, 0}};
    for (int i = 0; i < 6; i++)
        check_fit(shapes[i][0], shapes[i][1]);
    check_records();
    check_update();
    check_complex();
    check_effects();
    for (int n = 10; n <= 1000; n *= 100) {
        check_sparse(upwind_jac, n);
        check_sparse(upwind_jacback, n);
    }
    adjoin_release();
    return 0;
}
