// A peak over a falling background.
#pragma once

#include "shapes.hpp"

#include <vector>

enum Parameter { FRACTION, MEAN_X, MEAN_Y, WIDTH_X, WIDTH_Y, CORRELATION, SLOPE, PARAMETERS };

class Model : public Shape
{
  public:
    explicit Model(const double *parameters);
    double density(const Event &event) const override;

  private:
    double fraction_;
    Gaussian signal_;
    Exponential background_;
};

double negative_log_likelihood(const double *parameters, const std::vector<Event> &events);
