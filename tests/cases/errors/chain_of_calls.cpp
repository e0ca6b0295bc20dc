// adjoin: -reverse -head 'model::cost(cost)/(x)'
// says: 'model::Beam::load' is called here
// An error inside a library's template is reported at the user's call.
#include <numeric>

double friction(double total, double speed);

namespace model
{
struct Beam {
    double load(const double *x) const
    {
        return std::accumulate(x, x + 3, 0.0, friction); // error: cannot differentiate 'friction'
    }
};

double cost(const double *x)
{
    return Beam().load(x);
}
} // namespace model
