// Coupled 2-D Burgers equations, by an explicit upwind scheme.
#include <cmath>
#include <vector>

class Grid
{
  public:
    explicit Grid(int side) : side_(side), cells_(side * side)
    {
    }

    int side() const
    {
        return side_;
    }
    double &operator()(int i, int j)
    {
        return cells_[j * side_ + i];
    }
    double operator()(int i, int j) const
    {
        return cells_[j * side_ + i];
    }

    double squared_norm() const
    {
        double sum = 0;
        for (double cell : cells_)
            sum += cell * cell;
        return sum;
    }

  private:
    int side_;
    std::vector<double> cells_;
};

static void advance(const Grid &u, const Grid &v, const Grid &w, Grid &next)
{
    constexpr double carry = 0.06, spread = 0.036;
    for (int j = 1; j < w.side() - 1; j++)
        for (int i = 1; i < w.side() - 1; i++) {
            double along_x, along_y;
            if (u(i, j) >= 0)
                along_x = u(i, j) * (w(i, j) - w(i - 1, j));
            else
                along_x = u(i, j) * (w(i + 1, j) - w(i, j));
            if (v(i, j) >= 0)
                along_y = v(i, j) * (w(i, j) - w(i, j - 1));
            else
                along_y = v(i, j) * (w(i, j + 1) - w(i, j));
            double laplacian = w(i - 1, j) + w(i + 1, j) + w(i, j - 1) + w(i, j + 1) - 4 * w(i, j);
            next(i, j) = w(i, j) - carry * (along_x + along_y) + spread * laplacian;
        }
}

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const int side = n[0], steps = n[1];
    Grid u1(side), v1(side), u2(side), v2(side);
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            u2(i, j) = u1(i, j) = (i + j) / (side - 1.0) + 0.001 * x[j * side + i];
            v2(i, j) = v1(i, j) = (i - j) / (side - 1.0) + 0.001 * x[(side + j) * side + i];
        }
    for (int t = 0; t < steps; t += 2) {
        advance(u1, v1, u1, u2);
        advance(u1, v1, v1, v2);
        advance(u2, v2, u2, u1);
        advance(u2, v2, v2, v1);
    }
    y = std::sqrt(u1.squared_norm() + v1.squared_norm());
}
