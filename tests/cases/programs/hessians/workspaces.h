typedef struct {
    int calls;
    double scale;
    double *now, *before;
} Buffers;

typedef struct {
    double x, y;
} Point;

typedef struct {
    double total;
    double terms[];
} Series;

extern double gain;
extern void *shared;

void accumulated(int n, const double *x, double *work, double *y);
double swapped(int n, const double *x, void *data);
double squared(const double *x, Series *series);
double through_global(const double *x);
Point product(Point a);
void copied(const Point *a, Point *b);
