/* A static table that is filled outside the differentiated routine must be the one that its derivative reads.
 */
#include "expect.h"
#include "signatures.h"

int main(void)
{
    const double x[3] = {1, 2, 3};
    double y, xb[3] = {0};
    set_weights(10);
    weighted_squares(x, &y);
    EXPECT_NEAR(y, 10 + 44 + 108);
    weighted_squares_b(x, xb, &y, (double[]){1});
    for (int i = 0; i < 3; i++)
        EXPECT_NEAR(xb[i], 2 * (10 + i) * x[i]);
    return 0;
}
