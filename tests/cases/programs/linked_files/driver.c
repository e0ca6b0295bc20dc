#include "expect.h"

double summary(int which);

int main(void)
{
    EXPECT_NEAR(summary(0), 6 + 0.5 + 1);
    EXPECT_NEAR(summary(1), 9 + 7 + 1);
    EXPECT_NEAR(summary(2), 103);
    return 0;
}
