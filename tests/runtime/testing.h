/* What the runtime's tests share. */
#ifndef ADJOIN_TESTS_RUNTIME_TESTING_H
#define ADJOIN_TESTS_RUNTIME_TESTING_H

#include "unit.h"

#include <adjoin.h>

/* Each test starts with nothing held, and must leave nothing in use. */
static inline int release_everything(__attribute__((unused)) void **state)
{
    adjoin_release();
    return adjoin_held() != 0;
}

#define RUNTIME_TEST(name) cmocka_unit_test_teardown(name, release_everything)

/* A repeatable number below `bound`, from Knuth's linear congruential generator. */
static inline size_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % bound;
}

/* A size below 2^bits, as likely to be small as large. */
static inline size_t random_size(uint64_t *seed, size_t bits)
{
    return random_below(seed, (size_t)1 << random_below(seed, bits + 1));
}

static inline int is_filled(const void *block, size_t bytes, unsigned char value)
{
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)block)[i] != value)
            return 0;
    return 1;
}

#endif
