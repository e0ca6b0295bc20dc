// adjoin: -reverse -head 'top(top)/(x)'
// says: declare it as void twice_pullback(double x, double d_result, double *d_x)
// says: clad::ValueAndPushforward<double, double> area_pushforward(const Disc *self, const Disc *d_self)
#include <clad/Differentiator/BuiltinDerivatives.h>

double twice(double x)
{
    return 2 * x;
}
double *fresh(double x)
{
    return new double(x);
}
struct Disc {
    double radius;
    double area() const
    {
        return radius * radius;
    }
};

namespace clad
{
namespace custom_derivatives
{
void twice_pullback(double x, double *d_x); // error: does not have the signature of a rule for 'twice'
ValueAndPushforward<double *, double *>
fresh_pushforward(double x, double d_x) // error: memory that is not an argument's
{
    return {new double(x), new double(d_x)};
}
namespace class_functions
{
double area_pushforward(const Disc *disc, const Disc *d_disc); // error: a rule for 'Disc::area'
}
} // namespace custom_derivatives
} // namespace clad

double top(double x)
{
    return twice(x) + Disc{x}.area() + *fresh(x);
}
