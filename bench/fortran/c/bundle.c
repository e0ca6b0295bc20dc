/* Squared reprojection error of a bundle adjustment. n = cameras, points, observations.
   p = observed pixels; x = 11 parameters a camera, then 3 coordinates a point.
   sizes: 8000 3231 21 1000 4000
   sizes: 1000000 303927 357 100000 500000 */
#include <math.h>

static void rotate(const double *axis, const double *v, double *out)
{
    double angle = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    double c = cos(angle), s = sin(angle);
    double w[3], cross[3];
    for (int i = 0; i < 3; i++)
        w[i] = axis[i] / angle;
    cross[0] = w[1] * v[2] - w[2] * v[1];
    cross[1] = w[2] * v[0] - w[0] * v[2];
    cross[2] = w[0] * v[1] - w[1] * v[0];
    double along = (w[0] * v[0] + w[1] * v[1] + w[2] * v[2]) * (1 - c);
    for (int i = 0; i < 3; i++)
        out[i] = v[i] * c + cross[i] * s + w[i] * along;
}

static void project(const double *camera, const double *point, double *pixel)
{
    double offset[3], seen[3];
    for (int i = 0; i < 3; i++)
        offset[i] = point[i] - camera[3 + i];
    rotate(camera, offset, seen);
    double a = seen[0] / (seen[2] + 4), b = seen[1] / (seen[2] + 4);
    double r2 = a * a + b * b;
    double zoom = camera[6] * (1 + camera[9] * r2 + camera[10] * r2 * r2);
    pixel[0] = a * zoom + camera[7];
    pixel[1] = b * zoom + camera[8];
}

void kernel(const int *n, const double *__restrict p, const double *__restrict x, double *__restrict y)
{
    int cameras = n[0], points = n[1], observations = n[2];
    double total = 0;
    for (int i = 0; i < observations; i++) {
        double pixel[2];
        project(&x[11 * (i % cameras)], &x[11 * cameras + 3 * (i % points)], pixel);
        double du = pixel[0] - p[2 * i], dv = pixel[1] - p[2 * i + 1];
        total += du * du + dv * dv;
    }
    y[0] = total;
}
