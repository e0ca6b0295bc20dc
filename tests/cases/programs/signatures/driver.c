#include "expect.h"
#include "signatures.h"

static void check_tangents(void)
{
    const double v[2] = {3, 5}, vd[2] = {1, 10};
    double y[2], yd[2];
    square_d(3, 2, y, yd);
    EXPECT_NEAR(y[0], 9);
    EXPECT_NEAR(yd[0], 12);
    EXPECT_NEAR(product_d(v, vd, y), 35);
    EXPECT_NEAR(y[0], 15);
    scale_d(2, 4, v, vd, y, yd);
    EXPECT_NEAR(y[1], 20);
    EXPECT_NEAR(yd[1], 40);
}

static void check_adjoints(void)
{
    const double v[2] = {3, 5};
    double y[2] = {0}, xb = 0, vb[2] = {0}, wb[2] = {0};
    square_b(3, &xb, y, (double[]){2});
    EXPECT_NEAR(xb, 12);
    product_b(v, vb, 2);
    EXPECT_NEAR(vb[0], 10);
    EXPECT_NEAR(vb[1], 6);
    scale_b(2, 4, v, wb, y, (double[]){1, 10});
    EXPECT_NEAR(wb[0], 4);
    EXPECT_NEAR(wb[1], 40);
}

int main(void)
{
    check_tangents();
    check_adjoints();
    return 0;
}
