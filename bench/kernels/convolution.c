/* A 5 by 5 filter and a smooth threshold over an image. n = rows, columns. p = the image; x = filter and
 * gains. sizes: 1024 57 32 32 sizes: 1000000 1025 1000 1000
 */
#include <math.h>

void kernel(const int *n, const double *p, const double *x, double *y)
{
    int rows = n[0], columns = n[1];
    double total = 0;
    for (int row = 0; row < rows - 4; row++)
        for (int column = 0; column < columns - 4; column++) {
            double sum = 0;
            for (int i = 0; i < 5; i++)
                for (int j = 0; j < 5; j++)
                    sum += (x[5 * i + j] - 0.5) * p[(row + i) * columns + column + j];
            total += x[25 + column] * sum / sqrt(1 + sum * sum);
        }
    *y = total;
}
