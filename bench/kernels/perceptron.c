/* The loss of a perceptron with one hidden layer. n = samples, width. p = the samples; x = the weights.
 * sizes: 800 272 50 16
 * sizes: 128000 65792 500 256
 */
#include <math.h>

static void layer(int width, const double *weights, const double *in, double *out)
{
    for (int i = 0; i < width; i++) {
        double sum = 0;
        for (int j = 0; j < width; j++)
            sum += weights[i * width + j] * in[j];
        out[i] = tanh(sum / sqrt(width));
    }
}

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int width = n[1];
    double loss = 0;
    for (int s = 0; s < n[0]; s++) {
        double first[width], second[width], guess = 0;
        layer(width, x, &p[s * width], first);
        layer(width, x, first, second);
        for (int i = 0; i < width; i++)
            guess += x[width * width + i] * second[i];
        loss += (guess - 1) * (guess - 1);
    }
    *y = loss;
}
