// A determinant by recursive expansion in minors.
#include <vector>

class Expansion
{
  public:
    Expansion(const std::vector<double> &entries, int order) : entries_(entries), order_(order)
    {
    }

    double minor_of(int row, int used) const
    {
        if (row == order_)
            return 1;
        double sum = 0, sign = 1;
        for (int col = 0; col < order_; col++)
            if (!(used & (1 << col))) {
                sum += sign * entry(row, col) * minor_of(row + 1, used | (1 << col));
                sign = -sign;
            }
        return sum;
    }

  private:
    double entry(int row, int col) const
    {
        return entries_[row * order_ + col];
    }

    const std::vector<double> &entries_;
    int order_;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    y = Expansion(x, n[0]).minor_of(0, 0);
}
