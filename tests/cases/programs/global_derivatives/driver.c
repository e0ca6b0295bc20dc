#include "expect.h"
double rate = 2;
extern double field[3], scratch[3], total, rateb, fieldb[3], totalb, rated, fieldd[3], totald;
void step_b(void);
void step_d(void);

int main(void)
{
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 3; i++)
            field[i] = i + 1, fieldb[i] = 9, scratch[i] = 0;
        totalb = 1;
        rateb = 9;
        step_b();
        EXPECT_NEAR(rateb, 56);
        EXPECT_NEAR(fieldb[2], 24);
        EXPECT_NEAR(totalb, 0);
        for (int i = 0; i < 3; i++)
            scratch[i] = 0;
        rated = 1;
        step_d();
        EXPECT_NEAR(totald, 56);
        EXPECT_NEAR(total, 57);
    }
}
