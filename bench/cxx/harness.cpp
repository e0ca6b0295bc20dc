// Times the adjoint of a kernel in C++ and that of the same kernel in C by turns, on fixed pseudo-random
// inputs.
//
// Usage: harness LENGTH_OF_P LENGTH_OF_X N0 [N1 ...]
// Prints the best seconds of the one in C and of the one in C++, and how far apart their gradients are.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <string>
#include <vector>

using Vector = std::vector<double>;

extern "C" void kernel_b(const int *n, const double *p, const double *x, double *xb, double *y, double *yb);
void kernel_b(const std::vector<int> &n, const Vector &p, const Vector &x, Vector &xb, double &y, double &yb);

namespace
{

constexpr int LEAST_ROUNDS = 4;
constexpr double LEAST_SECONDS = 1;

double now()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Vector uniform(std::size_t count, double low)
{
    std::mt19937_64 bits(count);
    std::uniform_real_distribution<double> draw(low, low + 1);
    Vector values(count);
    std::generate(values.begin(), values.end(), [&] { return draw(bits); });
    return values;
}

template <class Adjoint> double seconds(Vector &gradient, Adjoint adjoint)
{
    std::fill(gradient.begin(), gradient.end(), 0);
    double y = 0, yb = 1, start = now();
    adjoint(y, yb);
    return now() - start;
}

} // namespace

int main(int argc, char **argv)
{
    const Vector p = uniform(std::stoul(argv[1]), 0), x = uniform(std::stoul(argv[2]), -0.5);
    std::vector<int> n;
    for (int i = 3; i < argc; i++)
        n.push_back(std::stoi(argv[i]));
    Vector from_c(x.size()), from_cxx(x.size());
    auto in_c = [&](double &y, double &yb) {
        kernel_b(n.data(), p.data(), x.data(), from_c.data(), &y, &yb);
    };
    auto in_cxx = [&](double &y, double &yb) { kernel_b(n, p, x, from_cxx, y, yb); };

    double c = INFINITY, cxx = INFINITY, start = now();
    for (int round = 0; round < LEAST_ROUNDS || now() - start < LEAST_SECONDS; round++) {
        c = std::min(c, seconds(from_c, in_c));
        cxx = std::min(cxx, seconds(from_cxx, in_cxx));
    }
    double error = 0, size = 0;
    for (std::size_t i = 0; i < x.size(); i++) {
        error += std::abs(from_c[i] - from_cxx[i]);
        size += std::abs(from_c[i]);
    }
    std::printf("%.4g %.4g %.3g\n", c, cxx, error / size);
}
