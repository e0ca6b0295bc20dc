#include "testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Allocates at random and checks that no block overlaps another; returns a digest of the addresses. */
static uintptr_t allocate_at_random(uint64_t seed, int nesting)
{
    enum { BLOCKS = 60 };
    void *blocks[BLOCKS];
    size_t sizes[BLOCKS];
    uintptr_t addresses = 0;
    adjoin_enter();
    for (int i = 0; i < BLOCKS; i++) {
        sizes[i] = random_size(&seed, 19);
        blocks[i] = i % 2 ? adjoin_alloc(sizes[i]) : adjoin_alloc_zeroed(sizes[i]);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % (sizes[i] >= ADJOIN_LARGE_BLOCK ? 64 : 16), 0);
        assert_true(i % 2 || is_filled(blocks[i], sizes[i], 0));
        memset(blocks[i], i + 1, sizes[i]);
        addresses = 31 * addresses + (uintptr_t)blocks[i];
        if (nesting > 0 && i % 20 == 10)
            addresses += allocate_at_random(seed, nesting - 1);
    }
    for (int i = 0; i < BLOCKS; i++)
        assert_true(is_filled(blocks[i], sizes[i], (unsigned char)(i + 1)));
    adjoin_leave();
    return addresses;
}

TEST(blocks_outlast_inner_brackets_and_stay_warm)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        uintptr_t first = allocate_at_random(seed, 2);
        size_t held = adjoin_held();
        assert_int_equal(allocate_at_random(seed, 2), first);
        assert_int_equal(adjoin_held(), held);
        adjoin_release();
    }
}

TEST(a_bracket_may_start_at_any_place_in_a_chunk)
{
    adjoin_enter();
    for (int i = 0; i < 20000; i++) {
        int *kept = adjoin_alloc(sizeof *kept);
        *kept = i;
        adjoin_enter();
        memset(adjoin_alloc(100), 0xFF, 100);
        adjoin_leave();
        assert_int_equal(*kept, i);
    }
    adjoin_leave();
    assert_in_range(adjoin_held(), 20000 * sizeof(int), 1 << 20);
}

TEST(equal_arrays_start_in_different_cache_sets)
{
    for (size_t bytes = 1 << 10; bytes <= 1 << 22; bytes *= 2) {
        int sets[64] = {0};
        adjoin_enter();
        for (int i = 0; i < 6; i++)
            assert_int_equal(sets[(uintptr_t)adjoin_alloc(bytes) / 64 % 64]++, 0);
        adjoin_leave();
    }
}

/* The sanitized build sees a free that comes early, twice or never. */
TEST(deferred_blocks_last_until_their_own_leave)
{
    adjoin_enter();
    char *outer = memset(malloc(100), 1, 100);
    adjoin_free_later(outer);
    adjoin_free_later(NULL);
    adjoin_enter();
    for (int i = 0; i < 10000; i++)
        adjoin_free_later(malloc(100));
    adjoin_leave();
    assert_true(is_filled(outer, 100, 1));
    adjoin_leave();
}

TEST(checked_blocks_hold_nans_or_zeros)
{
    adjoin_enter();
    assert_true(isnan(*(double *)adjoin_alloc_checked(sizeof(double), 0)));
    assert_true(is_filled(adjoin_alloc_checked(100, 1), 100, 0));
    assert_non_null(adjoin_alloc_checked(0, 0));
    adjoin_leave();
}

TEST(release_inside_a_bracket_spares_its_blocks)
{
    adjoin_enter();
    void *block = memset(adjoin_alloc(1 << 20), 5, 1 << 20);
    adjoin_release();
    assert_true(is_filled(block, 1 << 20, 5));
    adjoin_leave();
}

TEST(block_size_covers_the_request)
{
    void *block = calloc(1000, 1);
    size_t size = adjoin_block_size(block);
    free(block);
    assert_in_range(size, 1000, 1100);
    assert_int_equal(adjoin_block_size(NULL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(blocks_outlast_inner_brackets_and_stay_warm),
        RUNTIME_TEST(a_bracket_may_start_at_any_place_in_a_chunk),
        RUNTIME_TEST(equal_arrays_start_in_different_cache_sets),
        RUNTIME_TEST(deferred_blocks_last_until_their_own_leave),
        RUNTIME_TEST(checked_blocks_hold_nans_or_zeros),
        RUNTIME_TEST(release_inside_a_bracket_spares_its_blocks),
        RUNTIME_TEST(block_size_covers_the_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
