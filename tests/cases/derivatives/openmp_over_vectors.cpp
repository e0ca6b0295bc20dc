// OpenMP's loops over subscripts, iterators and ranges, with a vector of each trip's own.
// also on threads
#include <algorithm>
#include <cmath>
#include <vector>

extern "C" void top(const double *x, double *y)
{
    std::vector<double> u(x, x + 8), w(u.size());
    double sum = 0, other = 0;
#pragma omp parallel for reduction(+ : sum)
    for (std::size_t i = 0; i < u.size(); ++i) {
        std::vector<double> pair(2, u[i]);
        w[i] = std::max(pair[0] * pair[1], 0.01);
        sum += w[i];
    }
#pragma omp parallel for
    for (double &element : u)
        element *= std::sin(element + sum);
#pragma omp parallel reduction(+ : other)
    {
        double scale = u[0];
#pragma omp for
        for (auto at = w.begin(); at < w.end(); ++at)
            other += scale * std::cos(*at);
    }
    y[0] = sum;
    y[1] = other;
    y[2] = u[3];
    y[3] = w[5];
}
