#include "testing.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(a_zero_derivative_stays_zero)
{
    assert_true(adjoin_times(0.0, (double)INFINITY) == 0 && adjoin_times(0.0f, NAN) == 0);
    assert_true(adjoin_over(0.0, 0.0) == 0 && adjoin_over(0.0L, (long double)NAN) == 0);
    assert_true(adjoin_times((double complex)0, (double complex)NAN) == 0);
    assert_true(adjoin_over((float complex)0, (float complex)0) == 0);
    assert_true(isinf(adjoin_over(1.0, 0.0)) && isnan(adjoin_times((double)NAN, 0.0)));
}

TEST(products_keep_their_type_and_evaluate_operands_once)
{
    double a = 3, b = 4;
    double product = adjoin_times(a++, b++);
    assert_true(product == 12 && a == 4 && b == 5);
    assert_true(adjoin_over(1.0L, 3) == 1.0L / 3);
    assert_true(adjoin_times(2.0L * I, 3.0L * I) == -6);
    assert_true(adjoin_times(2.0, 1 + 3 * I) == 2 + 6 * I);
    assert_true(_Generic(adjoin_times(1.0f, 2.0f), float: 1, default: 0));
    assert_true(_Generic(adjoin_over(I, 2.0f), float complex: 1, default: 0));
}

/* From the asymptotic series in 90-digit arithmetic. The first point is the double nearest the root. */
static const struct {
    double x;
    long double psi;
} known[] = {
    {0x1.762d86356be3fp+0, -9.241265521729427516792351e-17L},
    {1.46875, 6.865411470735776728138909e-3L},
    {0x1p-20, -1.048576577214096171254389e+6L},
    {0.5, -1.963510026021423479440976L},
    {1, -5.772156649015328606065121e-1L},
    {3.25, 1.016990911068179036354914L},
    {9.75, 2.225109535044576011978614L},
    {10, 2.251752589066721107647456L},
    {15.5, 2.708235242590365432569342L},
    {1000, 6.907255195648812052050006L},
    {0x1p80, 5.545177444479562475337857e+1L},
    {-0.5, 3.648997397857652055902367e-2L},
    {-0.125, 7.195982928452304617675781L},
    {-2.75, -1.959055264977997009821132L},
    {-7.0009765625, 1.026012558722267140336479e+3L},
    {-100.375, 5.915176505784256815333471L},
};

TEST(digamma_is_right_to_a_few_roundings)
{
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        long double allowed = 4 * (fabsl(known[i].psi) + (known[i].x < 0));
        assert_true(fabsl(adjoin_digamma(known[i].x) - known[i].psi) <= allowed * DBL_EPSILON);
        assert_true(fabsl(adjoin_digammal(known[i].x) - known[i].psi) <=
                    allowed * fmaxl(LDBL_EPSILON, 1e-24L));
        if ((float)known[i].x == known[i].x)
            assert_true(fabsl(adjoin_digammaf((float)known[i].x) - known[i].psi) <= allowed * FLT_EPSILON);
    }
}

TEST(digamma_meets_its_poles_and_limits)
{
    assert_true(adjoin_digamma(0.0) == -INFINITY && adjoin_digamma(-0.0) == INFINITY);
    assert_true(adjoin_digamma(INFINITY) == INFINITY && adjoin_digamma(DBL_TRUE_MIN) == -INFINITY);
    assert_true(isnan(adjoin_digamma(-3)) && isnan(adjoin_digamma(-INFINITY)) && isnan(adjoin_digamma(NAN)));
    assert_true(fabs(adjoin_digamma(1e-300) * 1e-300 + 1) < 1e-15);
    assert_true(fabs(adjoin_digamma(-1e-300) * 1e-300 - 1) < 1e-15);
}

TEST(vector_names_are_the_plain_functions)
{
    volatile double x = 0.75;
    assert_true(adjoin_exp(x) == exp(x) && adjoin_pow(x, 3 * x) == pow(x, 3 * x));
    assert_true(adjoin_sinf((float)x) == sinf((float)x));
    assert_true(fabs(adjoin_exp10(4 * x) - 1000) < 1e-12);
}

TEST(ranges_are_apart_unless_they_share_a_byte)
{
    char bytes[16] = {0};
    assert_true(adjoin_apart(bytes, 8, bytes + 8, 8) && adjoin_apart(bytes + 8, 8, bytes, 8));
    assert_false(adjoin_apart(bytes, 9, bytes + 8, 8) || adjoin_apart(bytes + 8, 1, bytes, 16));
    assert_false(adjoin_apart(bytes, 1, bytes, 1) || adjoin_apart(bytes + 1, SIZE_MAX, bytes + 8, 1));
    assert_true(adjoin_apart(bytes, 16, bytes + 8, 0) && adjoin_apart(bytes, 0, bytes, 4));
}

typedef struct {
    size_t key, index;
} Item;

static int compare_keys(const void *a, const void *b)
{
    const Item *left = a, *right = b;
    return (left->key > right->key) - (left->key < right->key);
}

static int compare_by_sorting(const void *a, const void *b)
{
    Item pair[2] = {*(const Item *)a, *(const Item *)b};
    size_t order[2];
    adjoin_sort(order, pair, 2, sizeof *pair, compare_keys);
    return pair[0].key == pair[1].key ? 0 : order[0] == 0 ? -1 : 1;
}

TEST(the_order_is_qsorts_even_among_ties)
{
    enum { COUNT = 500 };
    Item items[COUNT];
    size_t order[COUNT], nested_order[COUNT];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = (Item){random_below(&seed, 50), i};
    Item sorted[COUNT], nested[COUNT];
    memcpy(sorted, items, sizeof items);
    memcpy(nested, items, sizeof items);
    adjoin_sort(NULL, NULL, 0, sizeof *items, compare_keys);
    adjoin_sort(order, sorted, COUNT, sizeof *items, compare_keys);
    adjoin_sort(nested_order, nested, COUNT, sizeof *items, compare_by_sorting);
    qsort(items, COUNT, sizeof *items, compare_keys);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(order[i] == items[i].index && sorted[i].index == order[i] && nested_order[i] == order[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(a_zero_derivative_stays_zero),
        RUNTIME_TEST(products_keep_their_type_and_evaluate_operands_once),
        RUNTIME_TEST(digamma_is_right_to_a_few_roundings),
        RUNTIME_TEST(digamma_meets_its_poles_and_limits),
        RUNTIME_TEST(vector_names_are_the_plain_functions),
        RUNTIME_TEST(ranges_are_apart_unless_they_share_a_byte),
        RUNTIME_TEST(the_order_is_qsorts_even_among_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
