// Every kind of request, on plain functions. It is C++11.
#define N 3
#define K 4
#include "check.h"
#include "clad/Differentiator/Differentiator.h"

#include <cstring>

static double product(double x, double y, double z)
{
    return x * x * y + 3 * z;
}

double power(double x)
{
    return x * x * x * x;
}

double power_darg0(double);
static void product_grad_0_2(double, double, double, double *, double *);

double cubes(const double *a, int n, double scale)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * a[i] * a[i];
    return scale * scale * sum + a[1] * a[2];
}

// `work` has no adjoint of the user's, and `a` is overwritten.
double with_workspace(double x, double *a, double *work, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        work[i] += x * a[i];
    for (int i = 0; i < n; i++) {
        a[i] = a[i] * work[i];
        sum += a[i];
    }
    return sum;
}

void polar(double r, float angle, double *_clad_out_xy)
{
    _clad_out_xy[0] = r * angle;
    _clad_out_xy[1] = r + 2 * angle;
}

void scaled(const double *in, int n, double k, double *out)
{
    for (int i = 0; i < n; i++)
        out[i] = k * in[i] * in[i];
}

double by_reference(const double &x, double &y, const double (&a)[2])
{
    y *= x;
    return y * a[1];
}

double breit_wigner(double x, double gamma, double x0)
{
    double half = gamma / 2, distance = x - x0;
    return half / (M_PI * (distance * distance + half * half));
}

template <class T> T twice_squared(T x)
{
    return 2 * x * x;
}

template <double (*function)(double)> double slope(double x)
{
    return clad::differentiate(function).execute(x);
}

static void test_forward()
{
    CHECK(ALL(clad::differentiate(product, "x").execute(2, 3, 4), clad::differentiate(product, 1)(2, 3, 4),
              clad::differentiate(&product, " 2").getFunctionPtr()(2, 3, 4)),
          12, 4, 3);
    CHECK(ALL(clad::differentiate<clad::order::second>(power).execute(2), clad::differentiate<3>(power)(2),
              clad::differentiate<5, clad::opts::disable_tbr>(power, "x")(2), power_darg0(2)),
          48, 48, 0, 32);
    CHECK(ALL(slope<power>(1), slope<twice_squared<double>>(3), clad::differentiate(twice_squared<float>)(2)),
          4, 12, 8);
    const double a[] = {1, 2, 3, 4};
    for (int again = 0; again < 2; again++)
        CHECK(ALL(clad::differentiate(cubes, "a[3]")(a, 4, 2), clad::differentiate(cubes, "a[1]")(a, 4, 2),
                  clad::differentiate<2>(cubes, "a[2]")(a, 4, 2)),
              192, 51, 72);
    for (int again = 0; again < 2; again++) {
        double b[] = {1, 2}, work[] = {1, 1}, y = 3, two[] = {5, 7};
        CHECK(ALL(clad::differentiate(with_workspace, "a[1]")(3, b, work, 2), b[1]), 13, 14);
        CHECK(ALL(clad::differentiate(by_reference, "x")(2, y, two),
                  clad::differentiate(by_reference, "a[1]")(2, y, two)),
              21, 12);
    }
    double partials[] = {9, 9, 9, 9}, scale = 9;
    clad::differentiate<clad::opts::vector_mode>(cubes, "scale, a").execute(a, 3, 2, partials, &scale);
    CHECK(partials, 12, 51, 110, 0);
    CHECK(&scale, 144);
    double pole = 1;
    clad::gradient(breit_wigner, "gamma").execute(1, 2, 0, &(pole = 0));
    CHECK(ALL(pole, clad::differentiate(breit_wigner, "gamma").execute(1, 2, 0)), 0, 0);
}

static void test_gradients()
{
    double d[] = {1, 1, 1};
    auto all = clad::gradient(product);
    all.execute(2, 3, 4, &d[0], &d[1], &d[2]);
    all(2, 3, 4, nullptr, &d[1]);
    CHECK(d, 13, 9, 4);
    clad::gradient(product, "z, x").execute(2, 3, 4, &d[0], &d[2]);
    product_grad_0_2(2, 3, 4, &d[0], &d[2]);
    CHECK(d, 37, 9, 10);
    if (!std::strstr(all.getCode(), "product_b("))
        std::puts(all.getCode());

    double a[] = {1, 2, 3}, da[] = {1, 1, 1}, scale = 0;
    int dn = 0;
    clad::gradient(cubes).execute(a, 3, 2, da, &dn, &scale);
    clad::gradient(cubes).execute(a, 3, 2, nullptr, nullptr, &scale);
    CHECK(da, 13, 52, 111);
    CHECK(ALL(scale, double(dn)), 288, 0);
    for (int again = 0; again < 2; again++) {
        double b[] = {1, 2}, work[] = {1, 1}, dx = 0;
        clad::gradient(with_workspace, "x").execute(3, b, work, 2, &dx);
        CHECK(&dx, 5);
    }
    double out[2], seeds[] = {1, 10}, din[] = {0, 0};
    clad::gradient(scaled, "in, out").execute(a, 2, 3, out, din, seeds);
    CHECK(ALL(din[0], din[1], seeds[0], seeds[1]), 6, 120, 0, 0);
    double y = 3, dx = 1, dy = 0, two[] = {5, 7}, dtwo[] = {1, 1};
    clad::gradient(by_reference).execute(2, y, two, &dx, &dy, dtwo);
    CHECK(ALL(dx, dy, dtwo[0], dtwo[1]), 22, 14, 1, 7);
}

static void test_jacobians()
{
    double xy[2], in[] = {1, 2};
    clad::matrix<double> m(2, 2), din(2, 6), dout(2, 6);
    clad::jacobian(polar).execute(2, 3, xy, &m);
    CHECK(ALL(m[0][0], m[0][1], m[1][0], m(1, 1), xy[0], xy[1]), 3, 2, 1, 2, 6, 8);
    clad::jacobian(scaled).execute(in, 2, 3, xy, &din, &dout);
    CHECK(din[0].ptr(), 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0);
    CHECK(dout[0].ptr(), 6, 0, 0, 1, 0, 0, 0, 12, 0, 4, 0, 0);
    clad::matrix<double> column(2, 1);
    clad::jacobian(scaled, "k").execute(in, 2, 3, xy, nullptr, &column);
    CHECK(column[0].ptr(), 1, 4);
}

static void test_hessians()
{
    double h[9] = {1};
    clad::hessian(product).execute(2, 3, 4, h);
    CHECK(h, 7, 4, 0, 4, 0, 0, 0, 0, 0);
    clad::hessian<clad::opts::diagonal_only>(product, "x, y").execute(2, 3, 4, h);
    CHECK(h, 6, 0, 0, 4);
    double a[40] = {1, 2, 3, 4}, diagonal[40];
    a[39] = 5;
    for (int again = 0; again < 2; again++) {
        double ranged[9] = {}, mixed[4] = {}, one = 0, b[] = {1, 2}, work[] = {1, 1}, overwritten[4] = {};
        clad::hessian(cubes, "scale, a[1:2]").execute(a, 4, 2, ranged);
        CHECK(ranged, 48, 1, 48, 1, 72, 108, 48, 108, 200);
        clad::hessian(cubes, "n, scale").execute(a, 2, 2, mixed);
        clad::hessian(cubes, "a[3]").execute(a, 4, 2, &one);
        CHECK(ALL(mixed[0], mixed[1], mixed[2], mixed[3], one), 0, 0, 0, 18, 96);
        clad::hessian(with_workspace, "x, a[1]").execute(3, b, work, 2, overwritten);
        CHECK(overwritten, 0, 4, 4, 6);
    }
    clad::hessian<clad::opts::diagonal_only>(cubes, "a[0:39]").execute(a, 40, 2, diagonal);
    CHECK(ALL(diagonal[0], diagonal[3], diagonal[20], diagonal[39]), 24, 96, 0, 120);
}

static double polygon(double x)
{
    double e = x * x;
    double t = std::sqrt(4 - e);
    double r = std::sqrt(2 - t);
    return r;
}

static double stable_polygon(double x)
{
    double e = x * x, t = std::sqrt(4 + e);
    double r = 2 * x / (2 + t);
    return r;
}

// The terms are for the array, for the call (its parameter, its result and `squared`), for both values of
// `sum`, and for the result.
static double mixed_terms(const double *a)
{
    double pair[] = {a[0] * 1, 0};
    double copy = pair[0];
    double squared = twice_squared(copy);
    double sum = 4;
    ++sum;
    return squared + sum * a[1];
}

static void test_estimates()
{
    double slope[] = {0, 0}, total[] = {0, 0};
    clad::estimate_error(polygon).execute(1.5, &slope[0], total[0]);
    clad::estimate_error(stable_polygon).execute(1.5, &slope[1], total[1]);
    CHECK_DIGITS(slope, 0.6889822365, 16. / 45);
    CHECK_DIGITS(total, 3.787157890e-07, 1.951500222e-07);
    double a[] = {2, 4}, da[] = {0, 0}, sum = 1;
    clad::estimate_error(mixed_terms).execute(a, da, sum);
    CHECK(ALL(da[0], da[1], (sum - 1) * (1 << 23)), 8, 5, (16 + 20) + (16 + 8 + 8) + 16 + 20 + 28);
}

static void test_differences()
{
    double a[] = {1, 2, 3}, da[3], dn, scale;
    clad::tape<clad::array_ref<double>> partials = {};
    partials.emplace_back(da, 3);
    partials.emplace_back(&dn, 0);
    partials.emplace_back(&scale);
    numerical_diff::central_difference(cubes, partials, false, a, 3, 2.0);
    CHECK_DIGITS(ALL(da[0], da[1], da[2], scale), 12, 51, 110, 144);
}

int main()
{
    test_forward();
    test_gradients();
    test_jacobians();
    test_hessians();
    test_estimates();
    test_differences();
}

// The answers come after this.
#define sum 1 +
#define rows rows rows
