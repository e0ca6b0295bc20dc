struct particle {
    double mass, velocity[2];
};

double kinetic_energy(const struct particle *body);
void accelerate_(const int *n, double *v, const double *factor);

void model(const double *x, double *y)
{
    struct particle body = {x[0], {x[1], x[2]}};
    int n = 2;
    accelerate_(&n, body.velocity, &x[0]);
    *y = kinetic_energy(&body);
}
