#include "testing.h"

#include <complex.h>
#include <limits.h>
#include <math.h>
#include <string.h>

TEST(every_type_comes_back_across_chunk_edges)
{
    enum { ROUNDS = 50000 };
    static const char text[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        adjoin_push_float((float)i / 3);
        adjoin_push_double(i / 7.0);
        adjoin_push_long_double(i / 11.0L);
        adjoin_push_integer(LLONG_MIN + i);
        adjoin_push_pointer(&text[i]);
        adjoin_push_function(i % 2 ? adjoin_enter : adjoin_leave);
        adjoin_push_complex_float((float)i + 2 * I);
        adjoin_push_complex_double(0.1 + i * (double complex)I);
        adjoin_push_complex_long_double(0.1L - i * (long double complex)I);
    }
    for (int i = ROUNDS - 1; i >= 0; i--) {
        assert_true(adjoin_pop_complex_long_double() == 0.1L - i * (long double complex)I);
        assert_true(adjoin_pop_complex_double() == 0.1 + i * (double complex)I);
        assert_true(adjoin_pop_complex_float() == (float)i + 2 * I);
        assert_true(adjoin_pop_function() == (i % 2 ? adjoin_enter : adjoin_leave));
        assert_ptr_equal(adjoin_pop_pointer(), &text[i]);
        assert_true(adjoin_pop_integer() == LLONG_MIN + i);
        assert_true(adjoin_pop_long_double() == i / 11.0L);
        assert_true(adjoin_pop_double() == i / 7.0);
        assert_true(adjoin_pop_float() == (float)i / 3);
    }
}

TEST(special_values_survive)
{
    adjoin_push_double(-0.0);
    adjoin_push_double(NAN);
    adjoin_push_pointer(NULL);
    assert_null(adjoin_pop_pointer());
    assert_true(isnan(adjoin_pop_double()));
    assert_true(signbit(adjoin_pop_double()));
}

TEST(the_top_may_waver_at_every_depth)
{
    enum { DEPTH = 100000 };
    for (int i = 0; i < DEPTH; i++) {
        adjoin_push_integer(-1);
        adjoin_push_integer(-2);
        assert_true(adjoin_pop_integer() == -2);
        assert_true(adjoin_pop_integer() == -1);
        adjoin_push_integer(i);
    }
    for (int i = DEPTH - 1; i >= 0; i--)
        assert_true(adjoin_pop_integer() == i);
}

typedef struct {
    size_t peak;
    uintptr_t addresses; /* a digest of them all */
} Usage;

/* Pushes and pops arrays and scalars at random, and checks what comes back. */
static Usage use_at_random(uint64_t seed)
{
    enum { STEPS = 300 };
    struct {
        void *block;
        size_t bytes;
    } pushed[STEPS];
    Usage usage = {0};
    size_t depth = 0, bytes = 0;
    for (int step = 0; step < STEPS || depth > 0; step++) {
        if (step < STEPS && (depth == 0 || random_below(&seed, 5) < 3)) {
            pushed[depth].bytes = random_size(&seed, 19);
            pushed[depth].block = adjoin_push_array(pushed[depth].bytes, 1);
            assert_int_equal((uintptr_t)pushed[depth].block % _Alignof(max_align_t), 0);
            memset(pushed[depth].block, (unsigned char)depth, pushed[depth].bytes);
            usage.addresses = 31 * usage.addresses + (uintptr_t)pushed[depth].block;
            bytes += pushed[depth].bytes;
            adjoin_push_integer((long long)depth++);
        } else {
            assert_true(adjoin_pop_integer() == (long long)--depth);
            assert_ptr_equal(adjoin_pop_array(pushed[depth].bytes, 1), pushed[depth].block);
            assert_true(is_filled(pushed[depth].block, pushed[depth].bytes, (unsigned char)depth));
            bytes -= pushed[depth].bytes;
        }
        usage.peak = bytes > usage.peak ? bytes : usage.peak;
    }
    return usage;
}

TEST(a_repeated_call_gets_the_same_addresses)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Usage first = use_at_random(seed);
        size_t held = adjoin_held();
        assert_int_equal(use_at_random(seed).addresses, first.addresses);
        assert_int_equal(adjoin_held(), held);
        adjoin_release();
    }
}

TEST(differing_calls_hold_a_multiple_of_their_peak)
{
    size_t peak = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        size_t used = use_at_random(seed).peak;
        peak = used > peak ? used : peak;
    }
    assert_in_range(adjoin_held(), peak, 5 * peak);
}

TEST(ever_larger_arrays_hold_a_multiple_of_the_last)
{
    size_t count = 1;
    for (; count < 1 << 22; count += count / 100 + 1) {
        double *array = adjoin_push_array(count, sizeof *array);
        array[0] = array[count - 1] = 1;
        assert_ptr_equal(adjoin_pop_array(count, sizeof *array), array);
    }
    assert_in_range(adjoin_held(), count * sizeof(double), 5 * count * sizeof(double));
}

TEST(an_empty_array_may_come_first)
{
    void *empty = adjoin_push_array(0, sizeof(double));
    void *huge = adjoin_push_array(1 << 25, sizeof(double));
    assert_non_null(empty);
    assert_ptr_equal(adjoin_pop_array(1 << 25, sizeof(double)), huge);
    assert_ptr_equal(adjoin_pop_array(0, sizeof(double)), empty);
}

TEST(release_spares_what_is_in_use)
{
    adjoin_push_double(1.5);
    for (int i = 0; i < 1000000; i++)
        adjoin_push_double(i);
    for (int i = 0; i < 1000000; i++)
        adjoin_pop_double();
    adjoin_release();
    assert_in_range(adjoin_held(), sizeof(double), 1000000);
    assert_true(adjoin_pop_double() == 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(every_type_comes_back_across_chunk_edges),
        RUNTIME_TEST(special_values_survive),
        RUNTIME_TEST(the_top_may_waver_at_every_depth),
        RUNTIME_TEST(a_repeated_call_gets_the_same_addresses),
        RUNTIME_TEST(differing_calls_hold_a_multiple_of_their_peak),
        RUNTIME_TEST(ever_larger_arrays_hold_a_multiple_of_the_last),
        RUNTIME_TEST(an_empty_array_may_come_first),
        RUNTIME_TEST(release_spares_what_is_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
