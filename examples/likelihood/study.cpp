#include "study.hpp"

#include <cmath>
#include <random>

std::vector<Event> simulate(const Vector &truth, int count)
{
    std::mt19937_64 engine(1);
    std::uniform_real_distribution<double> uniform;
    std::normal_distribution<double> normal;
    const double correlation = truth[CORRELATION], slope = truth[SLOPE];
    std::vector<Event> events(count);
    for (Event &event : events) {
        if (uniform(engine) < truth[FRACTION]) {
            const double first = normal(engine);
            const double second =
                correlation * first + std::sqrt(1 - correlation * correlation) * normal(engine);
            event.x() = truth[MEAN_X] + truth[WIDTH_X] * first;
            event.y() = truth[MEAN_Y] + truth[WIDTH_Y] * second;
        } else {
            event.x() = -std::log1p(uniform(engine) * std::expm1(-slope * window)) / slope;
            event.y() = window * uniform(engine);
        }
    }
    return events;
}

// By the midpoint rule and central differences, so that it owes nothing to adjoin.
Matrix fisher_information(const Vector &truth)
{
    constexpr int cells = 200;
    constexpr double side = window / cells, step = 1e-5;
    const Model model(truth.data());
    Matrix information = Matrix::Zero();
    for (int cell = 0; cell < cells * cells; cell++) {
        const Event event((cell / cells + 0.5) * side, (cell % cells + 0.5) * side);
        Vector slopes;
        for (int i = 0; i < PARAMETERS; i++) {
            const Vector above = truth + step * Vector::Unit(i), below = truth - step * Vector::Unit(i);
            slopes[i] =
                (Model(above.data()).density(event) - Model(below.data()).density(event)) / (2 * step);
        }
        information += side * side / model.density(event) * slopes * slopes.transpose();
    }
    return information;
}
