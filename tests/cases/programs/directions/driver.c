#include "DIFFSIZES.inc"
#include "expect.h"

struct body {
    int id;
    double speed[2];
    double *height;
};
struct body_diffv {
    double speed[2][NBDirsMax];
    double (*height)[NBDirsMax];
};

extern double gravityd[NBDirsMax], gravityb[NBDirsMax];
void energy_dv(double scale, double scaled[NBDirsMax], const struct body *body,
               const struct body_diffv *bodyd, double *energy, double energyd[NBDirsMax], int nbdirs);
void energy_bv(double scale, double (*scaleb)[NBDirsMax], const struct body *body, struct body_diffv *bodyb,
               double energyb[NBDirsMax], int nbdirs);
void cube_dv(const double x[1], const double xd[1][2], double *y, double (*yd)[2]);

int main(void)
{
    double height = 5, energy = 0;
    struct body body = {1, {2, 3}, &height};

    double scaled[NBDirsMax] = {1, 0, 0}, heightd[NBDirsMax] = {0, 1, 0}, energyd[NBDirsMax] = {7, 7, 7};
    struct body_diffv bodyd = {{{0, 1, 0}, {0, 0, 0}}, &heightd};
    gravityd[1] = 1;
    energy_dv(0.5, scaled, &body, &bodyd, &energy, energyd, 2);
    EXPECT_NEAR(energy, 56);
    EXPECT_NEAR(energyd[0], 112);
    EXPECT_NEAR(energyd[1], 3 + 10 + 5);
    EXPECT_NEAR(energyd[2], 7);
    EXPECT_NEAR(scaled[0], 1);

    double scaleb[NBDirsMax] = {0}, heightb[NBDirsMax] = {0}, seeds[NBDirsMax] = {1, 2, 3};
    struct body_diffv bodyb = {{{0}}, &heightb};
    energy_bv(0.5, &scaleb, &body, &bodyb, seeds, 3);
    for (int k = 0; k < NBDirsMax; k++) {
        EXPECT_NEAR(scaleb[k], 112 * (k + 1));
        EXPECT_NEAR(bodyb.speed[1][k], 2 * (k + 1));
        EXPECT_NEAR(heightb[k], 10 * (k + 1));
        EXPECT_NEAR(gravityb[k], 5 * (k + 1));
    }

    const double x[1] = {2}, xd[1][2] = {{1, -2}};
    double y = 0, yd[2];
    cube_dv(x, xd, &y, &yd);
    EXPECT_NEAR(yd[0], 12);
    EXPECT_NEAR(yd[1], -24);
    return 0;
}
