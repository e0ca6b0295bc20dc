/* What a reverse routine does to the adjoints that it is given. */
#include "expect.h"
#include "signatures.h"

static void independent_is_overwritten_and_seed_zeroed(void)
{
    double xb = 100, y = 0, yb = 1;
    independent_b(3, &xb, &y, &yb);
    EXPECT_NEAR(xb, 6);
    EXPECT(yb == 0);
}

static void input_in_both_lists_is_incremented(void)
{
    double xb = 100, y = 0, yb = 1;
    listed_twice_b(3, &xb, &y, &yb);
    EXPECT_NEAR(xb, 106);
}

static void unwritten_elements_keep_their_seeds(void)
{
    double x[2] = {3, 5}, xb[2] = {0}, y[3] = {0}, yb[3] = {7, 1, 9};
    partly_written_b(x, xb, y, yb);
    EXPECT_NEAR(xb[0], 5);
    EXPECT_NEAR(xb[1], 3);
    EXPECT(yb[0] == 7 && yb[1] == 0 && yb[2] == 9);
}

static void updated_variable_gets_the_adjoint_of_its_entry_value(void)
{
    double u = 3, ub = 2;
    updated_b(&u, &ub);
    EXPECT_NEAR(ub, 12);
}

static void workspace_may_hold_rubbish(void)
{
    double x[3] = {2, 3, 5}, xb[3] = {0}, work[3] = {0}, workb[3] = {NAN, NAN, NAN}, y = 0, yb = 1;
    with_workspace_b(3, x, xb, work, workb, &y, &yb);
    EXPECT_NEAR(xb[0], 100);
    EXPECT_NEAR(xb[1], 0);
    EXPECT_NEAR(xb[2], 40);
}

int main(void)
{
    independent_is_overwritten_and_seed_zeroed();
    input_in_both_lists_is_incremented();
    unwritten_elements_keep_their_seeds();
    updated_variable_gets_the_adjoint_of_its_entry_value();
    workspace_may_hold_rubbish();
    return 0;
}
