// The k-means cost.
#include <algorithm>
#include <vector>

class Points
{
  public:
    Points(const std::vector<double> &coordinates, std::size_t dimensions)
        : coordinates_(coordinates), dimensions_(dimensions)
    {
    }

    std::size_t size() const
    {
        return coordinates_.size() / dimensions_;
    }
    double operator()(std::size_t i, std::size_t j) const
    {
        return coordinates_[i * dimensions_ + j];
    }

    double distance2(std::size_t i, const Points &others, std::size_t k) const
    {
        double sum = 0;
        for (std::size_t j = 0; j < dimensions_; j++)
            sum += ((*this)(i, j) - others(k, j)) * ((*this)(i, j) - others(k, j));
        return sum;
    }

  private:
    const std::vector<double> &coordinates_;
    std::size_t dimensions_;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const Points points(p, n[2]), centres(x, n[2]);
    double total = 0;
    for (std::size_t i = 0; i < points.size(); i++) {
        double nearest = 1e300;
        for (std::size_t k = 0; k < centres.size(); k++)
            nearest = std::min(nearest, points.distance2(i, centres, k));
        total += nearest;
    }
    y = total;
}
