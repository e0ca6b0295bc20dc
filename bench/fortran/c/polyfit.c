/* Least-squares error of a polynomial. n = samples, coefficients. p = (t, value) pairs; x = coefficients.
   sizes: 4000 16 2000 16
   sizes: 32000 128 16000 128 */
void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int samples = n[0], terms = n[1];
    double total = 0;
    for (int i = 0; i < samples; i++) {
        double residual = p[2 * i + 1];
        double power = 1;
        for (int j = 0; j < terms; j++) {
            residual -= x[j] * power;
            power *= 1 - 0.1 * p[2 * i];
        }
        total += residual * residual;
    }
    y[0] = total / 2;
}
