// Custom derivatives, marks and differences under each kind of request. Rules differ from bodies on purpose.
#include "clad/Differentiator/Differentiator.h"

#include <cstdio>
#include <iostream>
#include <random>
#include <sstream>
#include <vector>

#define CHECK(condition) ((condition) || std::printf("line %d: %s\n", __LINE__, #condition))

double cube(double x)
{
    return x * x * x;
}
double product(double x, double y)
{
    return x * y;
}
double clip(double x)
{
    return x;
}
double flat(double x)
{
    return x;
}
void scale(const double *x, double *y, int n)
{
    while (n--)
        y[n] = 2 * x[n];
}
CLAD_NONDIFFERENTIABLE double square(double x)
{
    return x * x;
}

namespace clad
{
namespace custom_derivatives
{
ValueAndPushforward<double, double> cube_pushforward(double x, double d_x)
{
    return {cube(x), 10 * x * x * d_x};
}
void product_pullback(double x, double y, double d, double *d_x, double *d_y)
{
    *d_x += 2 * y * d, *d_y += 2 * x * d;
}
void clip_pullback(double, double d, double *d_x)
{
    *d_x += d > 4 ? 4 : d;
}
ValueAndPushforward<double, double> flat_pushforward(double x, double)
{
    return {x, 42};
}
void scale_pullback(const double *, double *, int n, double *d_x, double *d_y, int *)
{
    while (n--)
        d_x[n] += 5 * d_y[n], d_y[n] = 0;
}
namespace std
{
template <class T> ValueAndPushforward<T, T> pow_pushforward(T x, T y, T d_x, T)
{
    return {::std::pow(x, y), 7 * d_x};
}
} // namespace std
} // namespace custom_derivatives
} // namespace clad

struct Fit {
    double slope;
    CLAD_NONDIFFERENTIABLE std::vector<double> data;
    double operator()(double x)
    {
        return slope * x * data[1];
    }
};

double by_tangent(double x)
{
    return cube(x);
}
double by_adjoint(double x, double y)
{
    return product(x, y) * x;
}
double marked(double x)
{
    return square(x) * x * x;
}
double clipped(double x)
{
    return 10 * clip(x) + 3 * clip(x) + flat(x);
}
double differenced(double x)
{
    return j0(x);
}

double looped(double x)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += std::pow(x, 2.0) + product(x, i) + square(x);
    return sum;
}

double arrays(double x)
{
    double in[2] = {x, x * x}, out[2];
    scale(in, out, 2);
    return out[0] + out[1];
}

double talkative(double x, const std::string &mode)
{
    if (x < 0)
        std::cout << x;
    const double factor = std::stod("2");
    std::ostringstream message;
    message << "at " << x;
    if (x < 0 || message.str() == mode)
        std::cerr << x << std::endl;
    std::mt19937 generator(1);
    return std::normal_distribution<double>(x, 1)(generator) * factor;
}

template <class F> double slope_of(F gradient)
{
    double slope = 0;
    gradient.execute(2, &slope);
    return slope;
}

int main()
{
    CHECK(clad::differentiate(by_tangent).execute(2) == 40);
    CHECK(clad::differentiate<2>(by_tangent).execute(2) == 40);
    CHECK(slope_of(clad::hessian(by_tangent)) == 40);
    CHECK(slope_of(clad::hessian(marked)) == 8);
    CHECK(slope_of(clad::gradient(looped)) == 27);
    CHECK(slope_of(clad::gradient(clipped)) == 49);
    CHECK(clad::differentiate(clipped).execute(2) == 55);
    CHECK(slope_of(clad::gradient(arrays)) == 25);
    CHECK(std::fabs(slope_of(clad::gradient(differenced)) + j1(2)) < 1e-12);

    double second[4] = {}, d_x = 0, d_y = 0, error = 0;
    clad::hessian(by_adjoint).execute(2, 3, second);
    CHECK(second[0] == 9 && second[3] == 0);
    clad::estimate_error(by_adjoint).execute(2, 3, &d_x, &d_y, error);
    CHECK(d_x == 18 && d_y == 8);

    Fit fit = {2, {1, 5}}, d_fit = {0, {0, 0}};
    clad::gradient(fit).execute(3, &d_fit, &d_x);
    CHECK(d_fit.slope == 15 && d_fit.data[1] == 0);
    CHECK(clad::differentiate(talkative, "x").execute(1, "quiet") == 2);
}
