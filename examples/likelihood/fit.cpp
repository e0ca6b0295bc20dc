// Fits the model to simulated events by Newton's method, and takes the errors from the Hessian.
#include "study.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <clad/Differentiator/Differentiator.h>
#include <cstdio>
#include <ctime>

static Vector gradient_at(const Vector &parameters, const std::vector<Event> &events)
{
    static const auto derivative = clad::gradient(negative_log_likelihood, "parameters");
    Vector gradient = Vector::Zero();
    derivative.execute(parameters.data(), events, gradient.data());
    return gradient;
}

static Matrix hessian_at(const Vector &parameters, const std::vector<Event> &events)
{
    static const auto derivative = clad::hessian(negative_log_likelihood, "parameters[0:6]");
    Matrix hessian = Matrix::Zero();
    derivative.execute(parameters.data(), events, hessian.data());
    return hessian;
}

// Moves the parameters to the minimum, and gives their covariance there.
static Matrix fit(Vector &parameters, const std::vector<Event> &events)
{
    Matrix covariance;
    double distance = 1;
    for (int step = 1; step <= 20 && distance > 1e-6; step++) {
        const Vector gradient = gradient_at(parameters, events);
        covariance = hessian_at(parameters, events).inverse();
        parameters -= covariance * gradient;
        distance = std::abs(gradient.dot(covariance * gradient)) / 2;
        std::printf("step %d: %.2g above the minimum\n", step, distance);
    }
    return covariance;
}

// The least of several runs, in processor time.
template <class Work> static double milliseconds(Work work)
{
    double least = HUGE_VAL;
    for (int run = 0; run < 10; run++) {
        const std::clock_t start = std::clock();
        work();
        least = std::min(least, 1e3 * (std::clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

int main()
{
    constexpr int count = 1000000;
    const char *const names[] = {"fraction", "mean x",      "mean y", "width x",
                                 "width y",  "correlation", "slope"};
    Vector truth, estimate;
    truth << 0.3, 5, 4.5, 0.6, 0.8, 0.4, 0.25;
    estimate << 0.27, 4.9, 4.6, 0.55, 0.75, 0.3, 0.22;
    const std::vector<Event> events = simulate(truth, count);

    const Matrix covariance = fit(estimate, events), known = fisher_information(truth).inverse() / count;
    const Vector errors = covariance.diagonal().cwiseSqrt(), known_errors = known.diagonal().cwiseSqrt();
    std::printf("\n%-12s %8s %9s %9s %12s\n", "", "truth", "estimate", "error", "known error");
    for (int i = 0; i < PARAMETERS; i++)
        std::printf("%-12s %8.2f %9.5f %9.6f %12.6f\n", names[i], truth[i], estimate[i], errors[i],
                    known_errors[i]);
    const double mismatch =
        (covariance - known).cwiseQuotient(known_errors * known_errors.transpose()).cwiseAbs().maxCoeff();
    std::printf("\nThe covariance is the known one to within %.1f%% of the errors' products.\n",
                100 * mismatch);

    const double value_time = milliseconds([&] { negative_log_likelihood(estimate.data(), events); });
    const double gradient_time = milliseconds([&] { gradient_at(estimate, events); });
    std::printf("The likelihood takes %.1f ms and its gradient %.1f ms, or %.2f times as long.\n", value_time,
                gradient_time, gradient_time / value_time);
    return mismatch < 0.03 ? 0 : 1;
}
