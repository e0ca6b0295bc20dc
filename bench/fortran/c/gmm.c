/* Log-likelihood of a Gaussian mixture. n = points, components, dimensions.
   p = the points; x = weights, means, then each precision factor's log-diagonal and lower triangle.
   sizes: 10000 1650 1000 25 10
   sizes: 64000 53625 1000 25 64 */
#include <math.h>
#include <stdlib.h>

static double log_sum_exp(int count, const double *v)
{
    double top = v[0];
    for (int i = 1; i < count; i++)
        if (v[i] > top)
            top = v[i];
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += exp(v[i] - top);
    return log(sum) + top;
}

static void apply_factor(int d, const double *diagonal, const double *lower, const double *v, double *out)
{
    for (int i = 0; i < d; i++)
        out[i] = diagonal[i] * v[i];
    int at = 0;
    for (int col = 0; col < d; col++)
        for (int row = col + 1; row < d; row++) {
            out[row] += lower[at] * v[col];
            at++;
        }
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int points = n[0], parts = n[1], d = n[2], packed = d * (d + 1) / 2;
    const double *weight = x;
    const double *mean = x + parts;
    const double *factor = x + parts + parts * d;
    double *diagonal = (double *)malloc(sizeof(double) * parts * d);
    double *log_det = (double *)malloc(sizeof(double) * parts);
    double *score = (double *)malloc(sizeof(double) * parts);
    double *centred = (double *)malloc(sizeof(double) * d);
    double *scaled = (double *)malloc(sizeof(double) * d);

    for (int k = 0; k < parts; k++) {
        log_det[k] = 0;
        for (int j = 0; j < d; j++) {
            log_det[k] += factor[k * packed + j];
            diagonal[k * d + j] = exp(factor[k * packed + j]);
        }
    }
    double total = 0;
    for (int i = 0; i < points; i++) {
        for (int k = 0; k < parts; k++) {
            for (int j = 0; j < d; j++)
                centred[j] = p[i * d + j] - mean[k * d + j];
            apply_factor(d, &diagonal[k * d], &factor[k * packed + d], centred, scaled);
            double norm = 0;
            for (int j = 0; j < d; j++)
                norm += scaled[j] * scaled[j];
            score[k] = weight[k] + log_det[k] - 0.5 * norm;
        }
        total += log_sum_exp(parts, score);
    }
    y[0] = total - points * log_sum_exp(parts, weight);

    free(diagonal);
    free(log_det);
    free(score);
    free(centred);
    free(scaled);
}
