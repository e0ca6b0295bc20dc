// Calls derivatives by the signatures that a user of C++ expects, and lets an exception leave them.
#include "expect.h"
#include "gas.hpp"

#include <adjoin.h>

namespace gas
{
void energy_b(const std::vector<double> &x, std::vector<double> &xb, Model &model, Model &modelb, int n,
              double energyb);
void Model_density_b(const Model &self, Model &selfb, const double &pressure, double &pressureb, Law law,
                     double densityb);
void compressed_b(State state, State &stateb, double ratio, double *ratiob, State compressedb);
void marched_b(const double *x, double *xb, double *u, double *ub, int n, int steps, double marchedb);
void heat_d(double &t, double &td, const Table<double, 2> &table, const Table<double, 2> &tabled);
State compressed_d(State state, State stated, double ratio, double ratiod, State *compressed);
std::vector<double> squares_d(std::vector<double> x, std::vector<double> xd, std::vector<double> *value);
double marched_hes(const double *x, double *u, int n, int steps, double *hessian);
void spread_jac(const std::vector<double> &x, std::vector<double> &y, double *jacobian);
} // namespace gas

using namespace gas;

// What a derivative allocates for its caller comes from malloc.
extern "C" const char *__asan_default_options()
{
    return "alloc_dealloc_mismatch=0";
}

static void check_references()
{
    std::vector<double> x = {1, 2}, xb(2);
    Model model = {3}, modelb;
    energy_b(x, xb, model, modelb, 2, 1);
    EXPECT_NEAR(xb[1], 12);
    EXPECT_NEAR(modelb.scale, 5);

    double pressureb = 0;
    Model_density_b(model, modelb, 2, pressureb, Law::dense, 1);
    EXPECT_NEAR(pressureb, 12);
    EXPECT_NEAR(modelb.scale, 4);

    double t = 2, td = 1;
    heat_d(t, td, {{3, 4}}, {{1, 1}});
    EXPECT_NEAR(t, 10);
    EXPECT_NEAR(td, 6);
}

static void check_values()
{
    State value, stateb = {};
    EXPECT_NEAR(compressed_d({2, 3}, {1, 0}, 5, 1, &value).pressure, 7);
    EXPECT_NEAR(value.temperature, 6);
    double ratiob = 0;
    compressed_b({2, 3}, stateb, 5, &ratiob, {1, 1});
    EXPECT_NEAR(stateb.pressure, 8);
    EXPECT_NEAR(ratiob, 2);

    std::vector<double> y, yd = squares_d({2, 3}, {1, 1}, &y);
    EXPECT(y.size() == 2 && yd.size() == 2);
    EXPECT_NEAR(y[1], 9);
    EXPECT_NEAR(yd[1], 6);
}

static void check_lengths()
{
    std::vector<double> y(2);
    double jacobian[2][3];
    spread_jac({2, 3, 5}, y, jacobian[0]);
    EXPECT_NEAR(jacobian[0][0], 5);
    EXPECT_NEAR(jacobian[0][2], 2);
    EXPECT_NEAR(jacobian[1][1], 1);
}

template <class Call> static bool throws(Call call)
{
    try {
        call();
    } catch (int) {
        return true;
    }
    return false;
}

static void check_exceptions(size_t budget)
{
    adjoin_set_memory(budget);
    enum { N = 32 };
    const std::vector<double> x(N, 3);
    size_t held = 0;
    for (int i = 0; i < 4; i++) {
        double xb[N] = {}, u[N], ub[N], hessian[N * N];
        EXPECT(throws([&] { marched_b(x.data(), xb, u, ub, N, 4000, 1); }));
        EXPECT(budget || throws([&] { marched_hes(x.data(), u, 2, 4000, hessian); }));
        marched_b(x.data(), xb, u, ub, N, 2000, 1);
        EXPECT_NEAR(xb[0], 3);
        marched_hes(x.data(), u, 2, 20, hessian);
        EXPECT_NEAR(hessian[1], 1);
        held = i ? held : adjoin_held();
    }
    EXPECT(adjoin_held() == held);
    EXPECT((adjoin_recomputed() > 0) == (budget > 0));
    adjoin_release();
    EXPECT(adjoin_held() == 0);
}

int main()
{
    check_references();
    check_values();
    check_lengths();
    check_exceptions(0);
    check_exceptions(256 << 10);
}
