typedef struct {
    double stretch, stiffness;
} Link;

static double stored(const Link *link)
{
    return link->stiffness * link->stretch * link->stretch;
}

void spring(const int *n, const double *x, double *energy)
{
    *energy = 0;
    for (int i = 1; i < *n; i++) {
        Link link = {x[i] - x[i - 1], i};
        if (link.stretch < 0)
            continue;
        *energy += stored(&link);
    }
}
