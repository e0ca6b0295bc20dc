#include "shapes.hpp"

#include <Eigen/LU>
#include <cmath>

Gaussian::Gaussian(const Eigen::Vector2d &mean, const Eigen::Matrix2d &covariance)
    : mean_(mean), precision_(covariance.inverse()),
      height_(1 / (2 * M_PI * std::sqrt(covariance.determinant())))
{
}

double Gaussian::density(const Event &event) const
{
    const Eigen::Vector2d offset = event - mean_;
    return height_ * std::exp(-0.5 * offset.dot(precision_ * offset));
}

Exponential::Exponential(double slope)
    : slope_(slope), height_(slope / (1 - std::exp(-slope * window)) / window)
{
}

double Exponential::density(const Event &event) const
{
    return height_ * std::exp(-slope_ * event.x());
}
