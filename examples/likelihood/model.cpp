#include "model.hpp"

#include <cmath>

static Eigen::Matrix2d covariance(double width_x, double width_y, double correlation)
{
    const double mixed = correlation * width_x * width_y;
    Eigen::Matrix2d matrix;
    matrix << width_x * width_x, mixed, mixed, width_y * width_y;
    return matrix;
}

Model::Model(const double *parameters)
    : fraction_(parameters[FRACTION]),
      signal_(Eigen::Vector2d(parameters[MEAN_X], parameters[MEAN_Y]),
              covariance(parameters[WIDTH_X], parameters[WIDTH_Y], parameters[CORRELATION])),
      background_(parameters[SLOPE])
{
}

double Model::density(const Event &event) const
{
    return fraction_ * signal_.density(event) + (1 - fraction_) * background_.density(event);
}

double negative_log_likelihood(const double *parameters, const std::vector<Event> &events)
{
    const Model model(parameters);
    double sum = 0;
    for (const Event &event : events)
        sum -= std::log(model.density(event));
    return sum;
}
