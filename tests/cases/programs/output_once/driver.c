/* Input is read once and output written once, though the backward sweep needs what they gave. */
#include "expect.h"

void iterate_b(double x, double *xb, FILE *factors, double *y, double *yb);

int main(void)
{
    FILE *factors = tmpfile();
    EXPECT(factors && fputs("2359", factors) >= 0 && fseek(factors, 0, SEEK_SET) == 0);
    double y, xb = 0;
    iterate_b(1, &xb, factors, &y, (double[]){1});
    EXPECT_NEAR(y, 720); /* 720 x^8 */
    EXPECT_NEAR(xb, 8 * 720);
    EXPECT(fgetc(factors) == '9');
    return fclose(factors);
}
