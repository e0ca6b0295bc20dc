#include "expect.h"

enum { OUTPUTS = 22 };

extern "C" {
void top_d(const double *x, const double *xd, double *y, double *yd);
void top_b(const double *x, double *xb, double *y, double *yb);

double outside(double x, double y)
{
    return x + y;
}
double measured(double x)
{
    return x;
}
double unruled(double x, double *twice)
{
    *twice = 2 * x;
    return x * x * x;
}
}

// At (2, 3): the gradient by the tangent, and by the adjoint.
static const double wanted[OUTPUTS][4] = {
    {30, 4, 60, 4},       // each mode has its own rule
    {15, 10, 30, 5},      // a pullback, and the body for a tangent
    {2, -1, 2, -1},       // a pullback without a body
    {3, 3, 3, 3},         // a pushforward that is not visibly linear
    {3, 4, 3, 4},         // a template
    {7, 2, 7, 2},         // one of two overloads
    {5, 5, 5, 5},         // the library
    {3, 2, 30, -2},       // arrays
    {3, 2, 2, 4},         // a vector
    {18, 2, 18, 2},       // a vector as a result
    {2, 3, 4, 3},         // references
    {100, 4, 200, 4},     // a constructor, and operator()
    {0, 8, 0, 8},         // an object as a result
    {1, 1, 1, 9},         // operator+=
    {1, 1, 200, 0},       // operator[]
    {14, 2, 14, 2},       // adjoin's own convention
    {6, 0, 6, 0},         // a marked variable
    {0, 4, 0, 4},         // marked functions
    {3, 0, 3, 0},         // a marked member
    {3, 2, 3, 2},         // marked classes
    {0, 7, 0, 7},         // a marked container
    {330, 220, 330, 220}, // differences
};

int main()
{
    const double x[2] = {2, 3};
    for (int row = 0; row < OUTPUTS; row++) {
        double y[OUTPUTS], yb[OUTPUTS] = {}, got[4] = {};
        for (int column = 0; column < 2; column++) {
            double xd[2] = {}, yd[OUTPUTS] = {};
            xd[column] = 1;
            top_d(x, xd, y, yd);
            got[column] = yd[row];
        }
        yb[row] = 1;
        top_b(x, got + 2, y, yb);
        for (int i = 0; i < 4; i++)
            if (fabs(got[i] - wanted[row][i]) > (row == OUTPUTS - 1 ? 1e-9 : 0))
                printf("output %d, entry %d: %.17g\n", row, i, got[i]);
    }
}
