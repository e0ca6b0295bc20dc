// log(sum(exp(x))), shifted by the largest entry.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

void kernel(const std::vector<int> &, const std::vector<double> &, const std::vector<double> &x, double &y)
{
    double top = x.front();
    for (double value : x)
        top = std::max(top, value);
    auto add_term = [top](double sum, double value) { return sum + std::exp(value - top); };
    y = std::log(std::accumulate(x.begin(), x.end(), 0.0, add_term)) + top;
}
