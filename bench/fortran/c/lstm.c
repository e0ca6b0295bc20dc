/* Prediction loss of a stack of LSTM cells with diagonal weights. n = layers, steps, width.
   p = the sequence; x = 8 vectors a layer (4 gate weights, 4 biases), then 3 for input and output.
   sizes: 14336 266 2 1024 14
   sizes: 262144 2240 4 4096 64 */
#include <math.h>
#include <stdlib.h>

static double sigmoid(double v)
{
    return 1 / (1 + exp(-v));
}

static void advance(int width, const double *w, const double *input, double *hidden, double *cell)
{
    const double *bias = w + 4 * width;
    for (int i = 0; i < width; i++) {
        double forget = sigmoid(input[i] * w[i] + bias[i]);
        double admit = sigmoid(hidden[i] * w[width + i] + bias[width + i]);
        double emit = sigmoid(input[i] * w[2 * width + i] + bias[2 * width + i]);
        double change = tanh(hidden[i] * w[3 * width + i] + bias[3 * width + i]);
        cell[i] = cell[i] * forget + admit * change;
        hidden[i] = emit * tanh(cell[i]);
    }
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int layers = n[0], steps = n[1], width = n[2];
    const double *outer = x + 8 * layers * width;
    double *hidden = (double *)calloc(layers * width, sizeof(double));
    double *cell = (double *)calloc(layers * width, sizeof(double));
    double *input = (double *)malloc(sizeof(double) * width);
    double *guess = (double *)malloc(sizeof(double) * width);

    double total = 0;
    for (int t = 0; t + 1 < steps; t++) {
        for (int i = 0; i < width; i++)
            input[i] = p[t * width + i] * outer[i];
        for (int l = 0; l < layers; l++) {
            advance(width, &x[8 * l * width], input, &hidden[l * width], &cell[l * width]);
            for (int i = 0; i < width; i++)
                input[i] = hidden[l * width + i];
        }
        double sum = 0;
        for (int i = 0; i < width; i++) {
            guess[i] = input[i] * outer[width + i] + outer[2 * width + i];
            sum += exp(guess[i]);
        }
        double scale = log(sum + 2);
        for (int i = 0; i < width; i++)
            total += p[(t + 1) * width + i] * (guess[i] - scale);
    }
    y[0] = -total / ((steps - 1) * width);

    free(hidden);
    free(cell);
    free(input);
    free(guess);
}
