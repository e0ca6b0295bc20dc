// Dissolving objects keeps their meaning: through aliases, self-assignment, loops and early exits.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace
{

struct Point {
    double a, b;

    Point &operator+=(const Point &other)
    {
        a += other.b;
        b += other.a;
        return *this;
    }

    Point turned() const
    {
        return {b, -a};
    }
};

struct Tag {
};

template <class Whole> struct Doubler : Tag {
    double twice() const
    {
        return 2 * static_cast<const Whole *>(this)->value;
    }
};

struct Counter {
    int count = 0;
};

struct Cell : Counter, Doubler<Cell> {
    double value = 0;
};

struct Window {
    const double *first;
    int size;
    double weights[2];

    double front() const
    {
        return *first * weights[size % 2];
    }
};

// Both may be one object, so `seen` changes under the loop.
double slide(Window &moved, const Window &seen)
{
    double sum = 0;
    while (seen.size > 1) {
        for (int i = 0; i < seen.size; i++)
            for (int j = 0; j < 2; j++)
                sum += std::sin(seen.first[i] * seen.weights[j]) * seen.front();
        moved.first++;
        moved.size--;
    }
    return sum;
}

// The same for vectors, with enough loops to stay a function.
void smooth(const std::vector<double> &from, std::vector<double> &to)
{
    for (std::size_t i = 1; i < from.size(); i++)
        to[i] = from[i] * std::tanh(from[i - 1]) / 4;
    for (std::size_t i = 0; i < from.size(); i++)
        to[i] += 1 + std::cos(from[from.size() - 1 - i]) / 4;
    for (double &element : to)
        element /= 1 + from.front() / 8;
}

double first_above(const std::vector<double> &values, double bar)
{
    for (auto at = values.begin(); at != values.end(); ++at) {
        if (at == values.begin())
            continue;
        if (*at > bar)
            return *at * at[-1];
    }
    return bar;
}

double aliases(const double *x)
{
    Point p{x[0], x[1]};
    Point before = p;
    Point &same = p;
    p += same;
    p = same;
    p = p.turned();
    std::swap(p.a, same.a);
    double low = x[2], high = x[3] + 2;
    const double &larger = std::max(low, high);
    high = x[4];
    Cell cell;
    cell.value = larger * std::clamp(x[5] + 3, low, low + x[6] + 5);
    return p.a * before.b + p.b * cell.twice();
}

double cursors(const std::vector<double> &values)
{
    auto slow = values.begin(), fast = values.begin(), kept = values.begin();
    double sum = 0;
    for (int trip = 0; fast != values.end(); ++slow, fast += 2, trip++) {
        if (trip == 1)
            kept = fast;
        if (trip == 3)
            break;
        sum += *slow * *fast;
    }
    std::vector<double> copy(values.size());
    auto end = std::transform(values.begin(), slow, copy.begin(), [&sum](double v) { return sum *= v; });
    return sum * *kept + end[-1] * *fast;
}

} // namespace

extern "C" void top(const double *x, double *y)
{
    y[0] = aliases(x);

    Window window{x, 5, {x[6], x[7]}}, other = window;
    y[1] = slide(window, window) * window.front() + other.front();

    std::vector<double> u(x, x + 8), v(8, x[0]);
    std::vector<double> &same = u;
    u = same;
    for (int step = 0; step < 3; step++) {
        std::vector<double> work(u.size());
        smooth(u, work);
        smooth(work, v);
        smooth(v, v);
        u.swap(v);
    }
    y[2] = u[3] * v[5] + first_above(u, -10) + first_above(v, 100);
    y[3] = cursors(std::vector<double>(x, x + 8));
}
