typedef struct {
    double slope, offset;
} Shape;

extern int runs;

double cost(int n, const double *x, double gain, Shape shape, double *work);
void smooth(int n, const double *x, double *y);
