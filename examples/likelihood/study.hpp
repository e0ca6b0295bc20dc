// What is known about the fit without making it.
#pragma once

#include "model.hpp"

using Vector = Eigen::Matrix<double, PARAMETERS, 1>;
using Matrix = Eigen::Matrix<double, PARAMETERS, PARAMETERS>;

// The same events on each run.
std::vector<Event> simulate(const Vector &truth, int count);

// That of one event. Over many, the covariance of the estimates is the inverse of the total.
Matrix fisher_information(const Vector &truth);
