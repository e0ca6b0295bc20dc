#include "expect.h"
#include "workspaces.h"

#include <complex.h>

/* More than a pass takes. */
enum { N = 37 };

double valley_hes(int n, const double *x, float scale, double *hessian);
double valley_hvp(int n, const double *x, float scale, const double *vector, double *product);
double valley_hdiag(int n, const double *x, float scale, double *diagonal);
double valley_hes_rows(int n, const double *x, float scale, int capacity, int *starts, int *columns,
                       double *values);
void powers_hes(int m, int n, double *x, double *y, double *hessian);
void square_hes(double complex z, double complex *w, double *hessian);
void logged_hes(int n, const double *x, double *weights, int *calls, double *y, double *hessian);
void logged_jac(int n, const double *x, double *weights, int *calls, double *y, double *jacobian);
double drawn_hes(int n, const double *x, double *hessian);
double drawn_hdiag(int n, const double *x, double *diagonal);
double aliased_hes(int n, const double *x, double *hessian);
double hubs_hes(int n, const double *x, int crosses, int capacity, int *starts, int *columns, double *values);
void accumulated_hvp(int n, const double *x, double *work, double *y, const double *vector, double *product);
double swapped_hes(int n, const double *x, void *data, double *hessian);
double squared_hes(const double *x, Series *series, double *hessian);
double through_global_hes(const double *x, double *hessian);
Point product_hes(Point a, double *hessian);
void copied_jac(const Point *a, Point *b, double *jacobian);

static double x[N];

/* Unknown N is the scale, which is 2. */
static double valley_entry(int i, int j)
{
    if (i < j)
        return valley_entry(j, i);
    if (i == N)
        return j == N ? 0 : (j + 1 < N ? 2 * x[j] * x[j + 1] : 0) + (j ? x[j - 1] * x[j - 1] : 0);
    return i == j && i + 1 < N ? 4 * x[i + 1] : i == j + 1 ? 4 * x[j] : 0;
}

static void check_every_form(void)
{
    static double hessian[N + 1][N + 1];
    double vector[N + 1], product[N + 1], diagonal[N + 1], value = 0;
    for (int i = 0; i <= N; i++) {
        vector[i] = i % 3 - 1;
        value += i + 1 < N ? 2 * x[i] * x[i] * x[i + 1] : 0;
    }
    EXPECT_NEAR(valley_hes(N, x, 2, hessian[0]), value);
    EXPECT_NEAR(valley_hvp(N, x, 2, vector, product), value);
    EXPECT_NEAR(valley_hdiag(N, x, 2, diagonal), value);
    for (int i = 0; i <= N; i++) {
        double sum = 0;
        for (int j = 0; j <= N; j++) {
            EXPECT_NEAR(hessian[i][j], valley_entry(i, j));
            sum += valley_entry(i, j) * vector[j];
        }
        EXPECT_NEAR(product[i], sum);
        EXPECT_NEAR(diagonal[i], valley_entry(i, i));
    }

    int starts[N + 1], columns[3 * N];
    double values[3 * N];
    valley_hes_rows(N, x, 2, 3 * N, starts, columns, values);
    EXPECT(starts[N] == 3 * (N - 1));
    for (int i = 0; i < N; i++)
        for (int at = starts[i]; at < starts[i + 1]; at++)
            EXPECT_NEAR(values[at], valley_entry(i, columns[at]));
}

static void check_several_dependents(void)
{
    double point[2] = {2, 3}, y[2] = {1, 1}, hessian[2][4];
    const double first[4] = {12, 6, 6, 4};
    powers_hes(2, 2, point, y, hessian[0]);
    for (int i = 0; i < 8; i++)
        EXPECT_NEAR(hessian[i / 4][i % 4], (i < 4 ? 1 : 2) * first[i % 4]);
    EXPECT(y[0] == 27 && y[1] == 53 && point[0] == 0);

    point[0] = 1;
    powers_hes(0, 2, point, y, NULL);
    EXPECT(point[0] == 0);
    powers_hes(2, 0, point, y, NULL);

    double complex w = 0;
    const double parts[8] = {2, 0, 0, -2, 0, 2, 2, 0};
    square_hes(1 + 2 * I, &w, hessian[0]);
    for (int i = 0; i < 8; i++)
        EXPECT_NEAR(hessian[i / 4][i % 4], parts[i]);
    EXPECT(w == -3 + 4 * I);
}

static void check_effects(void)
{
    static double hessian[N][N];
    double weights[N] = {0}, row[N], y = 0;
    int calls[2] = {0, 0};
    logged_hes(N, x, weights, calls, &y, hessian[0]);
    for (int i = 0; i < N; i++)
        y -= 2 * x[i] * x[i];
    EXPECT_NEAR(y, 1);
    logged_jac(N, x, weights, calls, &y, row);
    EXPECT(calls[1] == 2);
    for (int i = 0; i < N; i++) {
        EXPECT(weights[i] == 2);
        EXPECT_NEAR(hessian[i][i], 4);
        EXPECT_NEAR(row[i], 8 * x[i]);
    }

    srand(1);
    drawn_hes(N, x, hessian[0]);
    int next = rand();
    srand(1);
    drawn_hdiag(N, x, row);
    srand(1);
    for (int i = 0; i < N; i++) {
        double factor = rand() % 100;
        EXPECT_NEAR(hessian[i][i], (i ? 2 : 6) * factor * x[0]);
        EXPECT_NEAR(hessian[0][i], (i ? 2 : 6) * factor * x[i]);
        EXPECT_NEAR(row[i], hessian[i][i]);
    }
    EXPECT(next == rand());

    aliased_hes(N, x, hessian[0]);
    EXPECT_NEAR(hessian[0][N - 1], 4 * x[0] * x[N - 1]);
}

enum { WIDE = 700, HUB = 7 };

static double hubs_entry(const double *point, int i, int j)
{
    if (i == WIDE - 1 || j == WIDE - 1)
        return i == HUB || j == HUB ? 3 : i + j - (WIDE - 1);
    return 2 * point[i == j ? HUB : i + j - HUB];
}

static void check_long_rows(void)
{
    static double point[WIDE], values[6 * WIDE];
    static int starts[WIDE + 1], columns[6 * WIDE];
    for (int crosses = 0; crosses < 2; crosses++) {
        for (int i = 0; i < WIDE; i++)
            point[i] = 1 + crosses + i % 3;
        hubs_hes(WIDE, point, crosses, 6 * WIDE, starts, columns, values);
        EXPECT(starts[WIDE] == 5 * (WIDE - 2) + 2 * crosses);
        for (int i = 0; i < WIDE; i++)
            for (int at = starts[i]; at < starts[i + 1]; at++)
                EXPECT_NEAR(values[at], hubs_entry(point, i, columns[at]));
    }
}

static void expect_all(int count, const double *got, const double *wanted)
{
    for (int i = 0; i < count; i++)
        EXPECT_NEAR(got[i], wanted[i]);
}

static void check_workspaces(void)
{
    const double point[2] = {2, 3};
    double work[2] = {1, 1}, other[2], y[2], got[9];
    accumulated_hvp(2, point, work, y, (double[]){1, 2}, got);
    expect_all(4, got, (double[]){18, 0, 16, 20});

    gain = 5;
    Buffers buffers = {0, 4, work, other};
    swapped_hes(2, point, &buffers, got);
    expect_all(9, got, (double[]){0, 5, 3, 5, 0, 2, 3, 2, 0});
    EXPECT(buffers.now == other);

    Series *series = malloc(sizeof *series + 2 * sizeof *series->terms);
    squared_hes(point, series, got);
    expect_all(9, got, (double[]){0, 25, 30, 25, 50, 80, 30, 80, 30});
    free(series);

    shared = &buffers;
    through_global_hes(point, got);
    expect_all(4, got, (double[]){0, 4, 4, 0});
    EXPECT(buffers.calls == 1 && buffers.scale == 8);
    shared = NULL;

    Point a = {2, 3}, b;
    EXPECT(product_hes(a, got).y == 9);
    expect_all(8, got, (double[]){0, 1, 1, 0, 0, 0, 0, 2});
    copied_jac(&a, &b, got);
    expect_all(4, got, (double[]){3, 2, 0, 1});
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = 0.5 + 0.25 * (i % 5);
    check_every_form();
    check_several_dependents();
    check_effects();
    check_long_rows();
    check_workspaces();
    return 0;
}
