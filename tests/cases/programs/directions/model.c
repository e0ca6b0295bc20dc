struct body {
    int id;
    double speed[2];
    double *height;
};

double gravity = 10;

double energy(double scale, const struct body *body)
{
    scale *= 2;
    return scale * (body->speed[0] * body->speed[1] + gravity * *body->height);
}

void cube(const double x[1], double *y)
{
    *y = x[0] * x[0] * x[0];
}
