#include "testing.h"

#include <string.h>

enum { BYTES = 1 << 21, RUBBISH = 0xAB, WRITTEN = 0x11 };

static unsigned char memory[BYTES];

/* `expected` is kept by the definition, byte by byte. Each range is written after it is seen, so that zeroing
 * it twice shows. */
static void compare_with_definition(uint64_t seed, size_t size_bits, int steps)
{
    static unsigned char expected[BYTES];
    memset(memory, RUBBISH, BYTES);
    memset(expected, RUBBISH, BYTES);
    adjoin_enter();
    for (int step = 0; step < steps; step++) {
        size_t bytes = random_size(&seed, size_bits);
        size_t start = random_below(&seed, BYTES - bytes);
        int zeroes = random_below(&seed, 4) > 0;
        if (zeroes)
            adjoin_touch(memory + start, bytes);
        else
            adjoin_mark(memory + start, bytes);
        for (size_t i = start; i < start + bytes; i++)
            expected[i] = zeroes && expected[i] == RUBBISH ? 0 : expected[i];
        assert_true(memcmp(memory + start, expected + start, bytes) == 0);
        memset(memory + start, WRITTEN, bytes);
        memset(expected + start, WRITTEN, bytes);
    }
    adjoin_leave();
    assert_true(memcmp(memory, expected, BYTES) == 0);
}

TEST(ranges_of_all_sizes_are_zeroed_once)
{
    compare_with_definition(1, 4, 1000000);
    compare_with_definition(2, 9, 50000);
    for (uint64_t seed = 0; seed < 10; seed++)
        compare_with_definition(seed, 18, 400);
}

TEST(an_inner_bracket_has_its_own_record)
{
    double first = 1, second = 2;
    adjoin_enter();
    adjoin_mark(&first, sizeof first);
    adjoin_enter();
    adjoin_touch(&first, sizeof first);
    adjoin_mark(&second, sizeof second);
    assert_true(first == 0);
    adjoin_leave();
    first = 3;
    adjoin_touch(&first, sizeof first);
    adjoin_touch(&second, sizeof second);
    assert_true(first == 3 && second == 0);
    adjoin_leave();
}

TEST(an_empty_range_may_be_anywhere)
{
    adjoin_enter();
    size_t held = adjoin_held();
    adjoin_touch(NULL, 0);
    adjoin_mark(NULL, 0);
    assert_int_equal(adjoin_held(), held);
    adjoin_leave();
}

TEST(a_long_range_needs_no_bits)
{
    adjoin_enter();
    adjoin_mark(memory, BYTES);
    assert_in_range(adjoin_held(), 1, BYTES / 16);
    adjoin_leave();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(ranges_of_all_sizes_are_zeroed_once),
        RUNTIME_TEST(an_inner_bracket_has_its_own_record),
        RUNTIME_TEST(an_empty_range_may_be_anywhere),
        RUNTIME_TEST(a_long_range_needs_no_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
