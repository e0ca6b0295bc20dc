/* Comes before each of the runtime's files when adjoin reads them, to write them into its own output as C or
 * as Fortran. It replaces what has no form in Fortran, or would tie that output to one C library. */
#ifndef ADJOIN_CARRIED_H
#define ADJOIN_CARRIED_H

#define ADJOIN_CARRIED 1

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Formats: the arguments travel in an array. */

typedef struct {
    const char *text;
    double number; /* exact for any size or count that can occur */
} Item;

Item adjoin_text_item(const char *text);
Item adjoin_number_item(double number);

#define ITEM(x)                                                                                              \
    _Generic(x, char *: adjoin_text_item, const char *: adjoin_text_item, default: adjoin_number_item)(x)
#define FIRST_ITEMS(a, b, c, d, e, f, g, ...)                                                                \
    ((const Item[]){ITEM(a), ITEM(b), ITEM(c), ITEM(d), ITEM(e), ITEM(f), ITEM(g)})
#define ITEMS(...) FIRST_ITEMS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

/* The first item is the format. */
void adjoin_format(char *buffer, size_t size, const Item *items);
void adjoin_say(const Item *items);
void adjoin_say_error(const Item *items);

#define snprintf(buffer, size, ...) adjoin_format(buffer, size, ITEMS(__VA_ARGS__))
#define fprintf(standard_error, ...) adjoin_say(ITEMS(__VA_ARGS__))
#define adjoin_fail_with(...) (adjoin_say_error(ITEMS(__VA_ARGS__)), abort())
#define strerror(number) "the system refuses"

/* Atomics: the only threads that share anything are OpenMP's. */

#define _Atomic /* NOLINT(bugprone-reserved-identifier) */
#define ATOMIC_FLAG_INIT 0
typedef int atomic_flag;
int adjoin_exchange(atomic_flag *flag, int value);
#define atomic_flag_test_and_set(flag) adjoin_exchange(flag, true)
#define atomic_flag_clear(flag) adjoin_exchange(flag, false)

#endif
