/* cmocka, with the headers that it needs first. */
#ifndef ADJOIN_TESTS_UNIT_H
#define ADJOIN_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a test that takes no fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

#endif
