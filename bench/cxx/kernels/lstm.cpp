// Prediction loss of a stack of LSTM cells with diagonal weights.
#include <cmath>
#include <vector>

static double sigmoid(double v)
{
    return 1 / (1 + std::exp(-v));
}

class Stack
{
  public:
    Stack(const std::vector<double> &weights, int layers, int width)
        : weights(weights), layers(layers), width(width), hidden(layers * width), cell(layers * width)
    {
    }

    // Passes a signal through every layer.
    void advance(std::vector<double> &signal)
    {
        for (int l = 0; l < layers; l++) {
            for (int i = 0; i < width; i++) {
                double &h = hidden[l * width + i], &c = cell[l * width + i];
                double forget = sigmoid(gate(l, 0, i, signal[i]));
                double admit = sigmoid(gate(l, 1, i, h));
                double emit = sigmoid(gate(l, 2, i, signal[i]));
                double change = std::tanh(gate(l, 3, i, h));
                c = c * forget + admit * change;
                h = emit * std::tanh(c);
            }
            for (int i = 0; i < width; i++)
                signal[i] = hidden[l * width + i];
        }
    }

    double outer(int which, int i) const
    {
        return weights[(8 * layers + which) * width + i];
    }

  private:
    double gate(int layer, int which, int i, double input) const
    {
        return input * weights[(8 * layer + which) * width + i] +
               weights[(8 * layer + 4 + which) * width + i];
    }

    const std::vector<double> &weights;
    int layers, width;
    std::vector<double> hidden, cell;
};

void kernel(const std::vector<int> &n, const std::vector<double> &p, const std::vector<double> &x, double &y)
{
    const int steps = n[1], width = n[2];
    Stack stack(x, n[0], width);
    std::vector<double> signal(width), guess(width);
    double total = 0;
    for (int t = 0; t + 1 < steps; t++) {
        for (int i = 0; i < width; i++)
            signal[i] = p[t * width + i] * stack.outer(0, i);
        stack.advance(signal);
        double sum = 0;
        for (int i = 0; i < width; i++) {
            guess[i] = signal[i] * stack.outer(1, i) + stack.outer(2, i);
            sum += std::exp(guess[i]);
        }
        double scale = std::log(sum + 2);
        for (int i = 0; i < width; i++)
            total += p[(t + 1) * width + i] * (guess[i] - scale);
    }
    y = -total / ((steps - 1) * width);
}
