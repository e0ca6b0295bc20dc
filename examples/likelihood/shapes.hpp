// Probability densities over the two masses that are measured in each event.
#pragma once

#include <Eigen/Core>

using Event = Eigen::Vector2d;

// Both masses lie between 0 and this.
constexpr double window = 10;

class Shape
{
  public:
    virtual ~Shape() = default;
    virtual double density(const Event &event) const = 0;
};

// Its tails outside the window are neglected.
class Gaussian : public Shape
{
  public:
    Gaussian(const Eigen::Vector2d &mean, const Eigen::Matrix2d &covariance);
    double density(const Event &event) const override;

  private:
    Eigen::Vector2d mean_;
    Eigen::Matrix2d precision_;
    double height_;
};

// Falls in the first mass, and is flat in the second.
class Exponential : public Shape
{
  public:
    explicit Exponential(double slope);
    double density(const Event &event) const override;

  private:
    double slope_, height_;
};
