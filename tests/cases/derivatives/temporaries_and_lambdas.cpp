// Lifetimes of temporaries, variadic templates, generic and mutable lambdas, enumerations and printing.
#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <iomanip>
#include <iostream>
#include <limits>
#include <tuple>
#include <vector>

enum class Kind { plain, squared };
template <class... T> double product(T... v)
{
    return (v * ...);
}

struct Series {
    std::vector<double> terms;
    mutable double last = 0;
    Series(std::initializer_list<double> given) : terms(given)
    {
    }
    Series(double a, int n) : Series{a, a * n}
    {
    }
    explicit operator double() const
    {
        return last = terms.front() * terms.back();
    }
    auto scaler() const
    {
        return [this](double s) { return s * terms[1] + last; };
    }
    const double *begin() const
    {
        return terms.data();
    }
    const double *end() const
    {
        return terms.data() + terms.size();
    }
};

static Series make(double a, bool is_long)
{
    if (is_long)
        return {a, a * a, std::sin(a)};
    Series series(a, 3);
    series.terms[0] *= a;
    return series;
}

static double apply(double (*f)(double), double v)
{
    return f(v);
}

extern "C" void top(const double *x, double *y)
{
    assert(x != nullptr);
    const Series &kept = make(x[0], x[1] > 1);
    y[0] = x[2] > 1 ? double(make(x[2], false)) : double(kept);
    for (double term : make(x[3], true))
        y[0] += term * kept.scaler()(x[4]);
    auto counter = [sum = x[5]](auto v) mutable { return sum *= v; };
    counter(2);
    y[1] = counter(x[6]) + product(x[0], 2, x[7]) + apply([](double v) { return v * v; }, x[1]);
    for (Kind kind : {Kind::plain, Kind::squared})
        switch (Series local{x[2], x[3]}; kind) {
        case Kind::plain:
            y[2] = double(local);
            continue;
        default:
            y[2] *= y[2] + std::min({x[4], x[5], x[6]});
        }
    std::tuple<int, int, double> t{1, 2, x[7]};
    std::function<double(int)> power = [&](int n) { return n ? std::get<2>(t) * power(n - 1) : x[0]; };
    y[3] = std::apply([&](int a, int b, double c) { return power(a + b) * c; }, t);
    y[3] += std::bind(std::multiplies<>(), x[1], std::placeholders::_1)(x[2]);
    if (y[3] > std::numeric_limits<double>::max() / 2)
        std::cerr << "overflow: " << std::setprecision(3) << y[3] << std::endl;
}
