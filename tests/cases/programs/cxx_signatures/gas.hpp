#include <vector>

namespace gas
{

enum class Law : short { ideal, dense };

struct State {
    double pressure, temperature;
};

template <class T, int N> struct Table {
    T values[N];
};

class Model
{
  public:
    double scale = 0;
    double density(const double &pressure, Law law) const;
};

double energy(const std::vector<double> &x, Model &model, int n);
void heat(double &t, const Table<double, 2> &table);
void heat(double &t, double amount);
State compressed(State state, double ratio);
std::vector<double> squares(std::vector<double> x);
double marched(const double *x, double *u, int n, int steps);
void spread(const std::vector<double> &x, std::vector<double> &y);

} // namespace gas
