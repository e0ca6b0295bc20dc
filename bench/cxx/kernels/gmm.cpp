// Log-likelihood of a Gaussian mixture.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

static double log_sum_exp(const std::vector<double> &values)
{
    double top = values[0];
    for (double value : values)
        top = std::max(top, value);
    double sum = 0;
    for (double value : values)
        sum += std::exp(value - top);
    return std::log(sum) + top;
}

class Mixture
{
  public:
    Mixture(const std::vector<double> &x, int parts, int d)
        : x(x), parts(parts), d(d), weights(x.begin(), x.begin() + parts), diagonal(parts * d), log_det(parts)
    {
        for (int k = 0; k < parts; k++)
            for (int j = 0; j < d; j++) {
                log_det[k] += x[factor(k) + j];
                diagonal[k * d + j] = std::exp(x[factor(k) + j]);
            }
    }

    double log_likelihood(const std::vector<double> &data, int points) const
    {
        std::vector<double> score(parts), centred(d), scaled(d);
        double total = 0;
        for (int i = 0; i < points; i++) {
            for (int k = 0; k < parts; k++) {
                for (int j = 0; j < d; j++)
                    centred[j] = data[i * d + j] - mean(k, j);
                apply_factor(k, centred, scaled);
                double norm = std::inner_product(scaled.begin(), scaled.end(), scaled.begin(), 0.0);
                score[k] = weights[k] + log_det[k] - 0.5 * norm;
            }
            total += log_sum_exp(score);
        }
        return total - points * log_sum_exp(weights);
    }

  private:
    double mean(int k, int j) const
    {
        return x[parts + k * d + j];
    }
    int factor(int k) const
    {
        return parts + parts * d + k * (d * (d + 1) / 2);
    }

    void apply_factor(int k, const std::vector<double> &v, std::vector<double> &out) const
    {
        for (int i = 0; i < d; i++)
            out[i] = diagonal[k * d + i] * v[i];
        int at = factor(k) + d;
        for (int col = 0; col < d; col++)
            for (int row = col + 1; row < d; row++)
                out[row] += x[at++] * v[col];
    }

    const std::vector<double> &x;
    int parts, d;
    std::vector<double> weights, diagonal, log_det;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    y = Mixture(x, n[1], n[2]).log_likelihood(p, n[0]);
}
