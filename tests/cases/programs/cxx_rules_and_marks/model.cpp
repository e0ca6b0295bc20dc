// Each rule gives other numbers than the body would, so the results tell which of them served.
#include <clad/Differentiator/BuiltinDerivatives.h>

#include <algorithm>
#include <cmath>
#include <vector>

extern "C" double outside(double x, double y), measured(double x), unruled(double x, double *twice);

double both(double x)
{
    return x * x;
}
double only_back(double x, double y, int n)
{
    return n * x * y;
}
namespace gas
{
inline namespace v2
{
double law(double p, double t)
{
    return p / t;
}
} // namespace v2
} // namespace gas
template <class T> T scaled(T x, int n)
{
    return x * n;
}
double pick(double x)
{
    return x;
}
double pick(double x, int n)
{
    return n * x;
}
double dot(const double *a, const double *b, int n)
{
    return n ? a[0] * b[0] + dot(a + 1, b + 1, n - 1) : 0;
}
double total(const std::vector<double> &v)
{
    return v[0] + v[1];
}
std::vector<double> spread(double x)
{
    return std::vector<double>(2, x);
}
void turn(double &a, double &b)
{
    a *= b, b += 1;
}

struct Pair {
    double a, b;
    int uses = 0;
    Pair(double x) : a(x), b(x * x)
    {
    }
    double operator()(double x) const
    {
        return a * x + b;
    }
    Pair &operator+=(double x)
    {
        a += x, uses++;
        return *this;
    }
    double &operator[](int i)
    {
        return i ? b : a;
    }
};
Pair operator*(const Pair &p, double x)
{
    Pair q = p;
    q.a *= x;
    return q;
}

namespace clad
{
namespace custom_derivatives
{
using Dual = ValueAndPushforward<double, double>;
Dual both_pushforward(double x, double d_x)
{
    return {both(x), 10 * d_x};
}
void both_pullback(double, double d_y, double *d_x)
{
    *d_x += 20 * d_y;
}
void only_back_pullback(double, double y, int n, double d, double *d_x, double *d_y, int *)
{
    *d_x += 10 * y * d, *d_y += n * d;
}
void outside_pullback(double x, double, double d, double *d_x, double *d_y)
{
    *d_x += x * d, *d_y -= d;
}
namespace gas
{
Dual law_pushforward(double p, double t, double d_p, double d_t)
{
    return {::gas::law(p, t), d_p ? 3 * d_p + t * d_t : t * d_t};
}
} // namespace gas
template <class T> ValueAndPushforward<T, T> scaled_pushforward(T x, int n, T d_x, int d_n)
{
    return {x * n, (n + 1) * d_x + d_n};
}
Dual pick_pushforward(double x, double d_x)
{
    return {x, 7 * d_x};
}
namespace std
{
Dual sin_pushforward(double x, double d_x)
{
    return {::std::sin(x), 5 * d_x};
}
} // namespace std
void dot_pullback(const double *a, const double *b, int n, double d, double *d_a, double *d_b, int *)
{
    for (int i = 0; i < n; i++)
        d_a[i] += 10 * b[i] * d, d_b[i] -= a[i] * d;
}
Dual total_pushforward(const ::std::vector<double> &v, const ::std::vector<double> &d_v)
{
    return {total(v), v[1] * d_v[0] + 2 * d_v[1]};
}
void total_pullback(const ::std::vector<double> &v, double d, ::std::vector<double> *d_v)
{
    (*d_v)[0] += v[0] * d, (*d_v)[1] += 4 * d;
}
ValueAndPushforward<::std::vector<double>, ::std::vector<double>> spread_pushforward(double x, double d_x)
{
    return {spread(x), ::std::vector<double>(2, 6 * d_x)};
}
void turn_pushforward(double &a, double &b, double &d_a, double &d_b)
{
    d_a = 2 * d_a + a * d_b, turn(a, b);
}
void turn_pullback(double &a, double &, double *d_a, double *d_b)
{
    *d_b += a * *d_a, *d_a *= 4;
}
ValueAndPushforward<Pair, Pair> operator_star_pushforward(const Pair &p, double x, const Pair &d_p,
                                                          double d_x)
{
    Pair d_q = d_p;
    d_q.a = 8 * d_x;
    return {p * x, d_q};
}
namespace class_functions
{
ValueAndPushforward<Pair, Pair> constructor_pushforward(Tag<Pair>, double x, double d_x)
{
    Pair d(0);
    d.a = d_x, d.b = 100 * d_x;
    return {Pair(x), d};
}
void constructor_pullback(double, Pair *d_this, double *d_x)
{
    *d_x += d_this->a + 200 * d_this->b;
}
Dual operator_call_pushforward(const Pair *p, double x, const Pair *d_p, double d_x)
{
    return {(*p)(x), d_p->b + p->b * d_x};
}
ValueAndAdjoint<Pair &, Pair &> operator_plus_equal_reverse_forw(Pair *p, double x, Pair *d_p, double)
{
    return {*p += x, *d_p};
}
void operator_plus_equal_pullback(Pair *, double, Pair *d_p, double *d_x)
{
    *d_x += 9 * d_p->a;
}
ValueAndAdjoint<double &, double &> operator_subscript_reverse_forw(Pair *p, int, Pair *d_p, int)
{
    return {p->b, d_p->b};
}
} // namespace class_functions
} // namespace custom_derivatives
} // namespace clad

namespace own
{
static double cube(double x)
{
    return x * x * x;
}
static double cube(double x, double y)
{
    return x * y;
}
inline double cube_d(double x, double xd, double *value)
{
    *value = cube(x);
    return 11 * xd;
}
} // namespace own

CLAD_NONDIFFERENTIABLE double square(double x)
{
    return x * x;
}
CLAD_NONDIFFERENTIABLE void overwrite(double x, double &y)
{
    y = x * x;
}
extern "C" CLAD_NONDIFFERENTIABLE double measured(double x);
struct Mixed {
    double free;
    CLAD_NONDIFFERENTIABLE double fixed;
};
struct CLAD_NONDIFFERENTIABLE Gauge {
    double level;
    double times(double x) const
    {
        return level * x;
    }
};
struct Foreign {
    double value;
};
CLAD_NONDIFFERENTIABLE_TYPE(Foreign)

extern "C" void top(const double *x, double *y)
{
    const double a = x[0], b = x[1];
    *y++ = both(a) * b;
    *y++ = only_back(a, b, 5);
    *y++ = outside(a, b);
    *y++ = gas::law(a, b);
    *y++ = scaled(a, 2) + scaled(static_cast<float>(b), 3);
    *y++ = pick(a) + pick(b, 2);
    *y++ = std::sin(a) + sin(b);
    *y++ = dot(x, x + 1, 1);
    *y++ = total({a, b});
    *y++ = spread(a)[1] * b;
    double p = a, q = b;
    turn(p, q);
    *y++ = p + q;
    Pair pair(a);
    *y++ = pair(b);
    *y++ = (pair * b).a;
    *y++ = (pair += b).a * pair.uses;
    *y++ = pair[0];
    *y++ = own::cube(a) + own::cube(a, b);

    CLAD_NONDIFFERENTIABLE double held = a * b;
    *y++ = held * a + std::max(held, b);
    p = a;
    overwrite(b, p);
    *y++ = square(a) * b + p + measured(a);
    Mixed mixed = {a, b};
    *y++ = mixed.free * mixed.fixed;
    Gauge gauge = {a};
    Foreign foreign = {b};
    *y++ = gauge.times(b) + gauge.level * b + foreign.value * a;
    CLAD_NONDIFFERENTIABLE std::vector<double> table(2, a);
    table.push_back(b);
    *y = 0;
    for (double each : table)
        *y += each * b;
    y[1] = unruled(a * b, &p) + p;
}
