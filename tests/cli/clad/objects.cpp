// Requests on methods, functors, lambdas and objects, and a model of error of the user's.
#include "check.h"
#include "clad/Differentiator/Differentiator.h"
#include "clad/Differentiator/STLBuiltins.h"

#include <cstring>

struct Point {
    double x, y;
};

struct Tagged {
    int tag;
    double weight;
};

struct Body : Tagged {
    Point at;
    float sizes[2];
};

double moment(const Body &body, Point origin)
{
    origin.x *= 2;
    return body.weight * (body.at.x - origin.x) * body.at.y * body.sizes[1];
}

Point turned(double angle)
{
    return {angle * angle, 3 * angle};
}

class Polynomial
{
  public:
    explicit Polynomial(std::vector<double> given) : factors(std::move(given))
    {
    }

    double at(double x) const
    {
        if (x < 0)
            throw 1;
        double sum = 0;
        for (double factor : factors)
            sum = sum * x + factor;
        return sum;
    }

    std::vector<double> factors;
};

namespace clad
{
void zero_init(Polynomial &polynomial)
{
    zero_init(polynomial.factors);
}
} // namespace clad

struct Cube {
    std::vector<double> powers = {0, 0};

    double operator()(double x)
    {
        powers[0] = x * x;
        powers[1] = powers[0] * x;
        return powers.back();
    }
};

double squares(const std::vector<double> &v)
{
    double sum = 0;
    for (std::size_t i = 0; i < v.size(); i++)
        sum += v[i] * v[i];
    return sum;
}

double of_copy(std::vector<double> v)
{
    v[0] *= v[1];
    return v[0];
}

template <int N> struct Scale {
    double factor;

    double operator()(double x) noexcept
    {
        return N * factor * x * x;
    }
};

struct Closed {
    double width, height;

    double operator()() const
    {
        return width * height;
    }
};

template <class F> double slope(F &functor, double x)
{
    return clad::differentiate(functor, "x").execute(x);
}

static void test_members()
{
    Body body = {};
    body.weight = 2, body.at = {7, 3}, body.sizes[1] = 5;
    const Point origin = {1, 0};
    CHECK(ALL(clad::differentiate(moment, "body.at.x")(body, origin),
              clad::differentiate(moment, "body.weight")(body, origin),
              clad::differentiate(moment, "body.sizes[1]")(body, origin),
              clad::differentiate(moment, "origin.x")(body, origin)),
          30, 75, 30, -60);
    Body dbody = clad::zero_like(body);
    Point dorigin = {1, 1};
    clad::gradient(moment).execute(body, origin, &dbody, &dorigin);
    clad::gradient(moment).execute(body, origin, &dbody);
    CHECK(ALL(dbody.weight, dbody.at.x, dbody.sizes[1], dorigin.x, dorigin.y), 150, 60, 60, -59, 1);
    const Point velocity = clad::differentiate(turned)(2);
    CHECK(ALL(velocity.x, velocity.y), 4, 3);
}

static void test_methods()
{
    const Polynomial p({1, 2, 3});
    Polynomial dp = clad::zero_like(p);
    double dx = 0, curvature = 0;
    auto gradient = clad::gradient(&Polynomial::at);
    try {
        gradient.execute(p, -1, nullptr, &dx);
    } catch (int) {
        gradient.execute(p, 2, &dp, &dx);
    }
    gradient.setObject(p);
    gradient.execute(2, nullptr, &dx);
    clad::hessian(&Polynomial::at).execute(p, 2, &curvature);
    CHECK(dp.factors.data(), 4, 2, 1);
    auto method = &Polynomial::at;
    CHECK(ALL(dx, curvature, clad::differentiate(method, 0).execute(p, 2)), 12, 2, 6);

    std::vector<double> v = {2, 3}, dv = {1, 1};
    clad::gradient(squares).execute(v, &dv);
    clad::gradient(of_copy).execute(v, &dv);
    CHECK(ALL(dv[0], dv[1], v[0]), 8, 9, 2);
}

static void test_functors()
{
    Scale<1> once = {3}, other = {5}, adjoint = {0};
    Scale<2> twice = {3};
    auto derivative = clad::differentiate(&once);
    CHECK(ALL(derivative.execute(2), derivative.execute(other, 2), slope(once, 1), slope(twice, 1)), 12, 20,
          6, 12);
    double dx = 0, k = 4;
    clad::gradient(once).execute(2, &adjoint, &dx);
    const Closed closed = {2, 3};
    CHECK(ALL(adjoint.factor, dx, clad::differentiate(closed, "height").execute()), 4, 12, 2);

    Cube cube;
    double curvature = 0;
    clad::gradient(cube).execute(2, nullptr, &(dx = 0));
    clad::hessian(cube).execute(2, &curvature);
    CHECK(ALL(dx, curvature, clad::differentiate<2>(cube).execute(3)), 12, 12, 18);

    auto plain = [](double x) { return x * x * x; };
    auto borrowing = [&](double x) { return k * x; };
    auto copy = borrowing;
    clad::gradient(plain).execute(2, &(dx = 0));
    clad::gradient(borrowing).execute(2, &copy, &dx);
    CHECK(ALL(dx, k, slope(plain, 1)), 16, 4, 3);
}

static char names[64];

// The tutorial's model: only the input is uncertain.
namespace clad
{
double getErrorVal(double adjoint, double, const char *name)
{
    std::strcat(std::strcat(names, name), " ");
    return std::strcmp(name, "x") == 0 ? std::fabs(adjoint) * 1e-8 : 0;
}
} // namespace clad

static double polygon(double x, double side)
{
    std::vector<double> e(1);
    e[0] = x * x;
    double t = std::sqrt(side * side - e[0]);
    return std::max(0.0, std::sqrt(side - t));
}

static void test_model()
{
    double total = 0;
    clad::estimate_error(polygon).execute(1.5, 2, total);
    CHECK_DIGITS(&total, 6.889822365e-09);
    if (std::strcmp(names, "t e x side return_expr ") != 0)
        std::puts(names);
}

int main()
{
    test_members();
    test_methods();
    test_functors();
    test_model();
}
