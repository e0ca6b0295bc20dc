#include "expect.h"

void run_b(double x, double *xb, double runb);

int main(void)
{
    FILE *file = fopen("forcing.txt", "w");
    fputs("2 3", file);
    fclose(file);
    double xb, saved = 0;
    run_b(5, &xb, 1);
    EXPECT_NEAR(xb, 60);
    file = fopen("snapshot1.txt", "r");
    EXPECT(fscanf(file, "%lf", &saved) == 1);
    EXPECT_NEAR(saved, 150);
    fclose(file);
}
