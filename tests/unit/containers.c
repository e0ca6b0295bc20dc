#include "base/containers.h"
#include "base/format.h"

#include "unit.h"

#include <stdalign.h>

/* Enough to grow a table several times. 0 and -1 are among the keys. */
enum { KEYS = 3000, FIRST_KEY = -5 };

TEST(a_map_agrees_with_an_array_through_additions_and_removals)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Map *map = map_new();
    int *values = NEW_ARRAY(int, KEYS);
    int size = 0;
    for (int step = 1; step < 20 * KEYS; step++) {
        int at = g_rand_int_range(random, 0, KEYS);
        const void *key = GINT_TO_POINTER(FIRST_KEY + at);
        assert_int_equal(map_has(map, key), values[at] != 0);
        assert_int_equal(map_count(map, key, 0), values[at]);
        size -= values[at] != 0;
        if (g_rand_boolean(random)) {
            assert_int_equal(map_remove(map, key), values[at] != 0);
            values[at] = 0;
        } else {
            map_put(map, key, GINT_TO_POINTER(step));
            values[at] = step;
            size++;
        }
        assert_int_equal(map_size(map), size);
    }
}

TEST(text_keys_are_compared_by_their_letters)
{
    Map *map = map_new_by_text();
    for (int i = 0; i < KEYS; i++)
        assert_true(map_add(map, arena_format("name%d", i)));
    assert_false(map_add(map, arena_format("name%d", KEYS - 1)));
    assert_true(map_remove(map, "name7"));
    assert_false(map_has(map, "name7"));
    assert_int_equal(map_size(map), KEYS - 1);
}

TEST(a_list_keeps_its_order)
{
    List *list = list_of("b");
    list_insert(list, 0, "a");
    list_insert(list, 2, "c");
    list_add_all(list, list);
    assert_string_equal(list_remove_at(list, 1), "b");
    assert_true(list_remove(list, list_at(list, 0)));
    assert_string_equal(list_pop(list), "c");
    GString *joined = text_new();
    FOR_EACH (const char, item, list)
        g_string_append(joined, item);
    assert_string_equal(joined->str, "cab");
}

static void overwrite_spare_memory(void)
{
    Pool *outer = scratch_open();
    for (int i = 0; i < KEYS; i++)
        scratch_alloc(1000);
    scratch_close(outer);
}

TEST(a_container_grows_where_it_was_made)
{
    List *list = list_new();
    Map *map = map_new();
    Pool *outer = scratch_open();
    for (int i = 1; i <= KEYS; i++) {
        list_add(list, GINT_TO_POINTER(i));
        list_add(map_list(map, GINT_TO_POINTER(i % 10)), GINT_TO_POINTER(i));
    }
    List *moved = list_lasting(list_of("kept"));
    scratch_close(outer);
    overwrite_spare_memory();
    assert_ptr_equal(list_last(list), GINT_TO_POINTER(KEYS));
    assert_ptr_equal(list_last(map_get(map, GINT_TO_POINTER(KEYS % 10))), GINT_TO_POINTER(KEYS));
    assert_string_equal(list_last(moved), "kept");
}

TEST(memory_is_aligned_after_any_size)
{
    for (size_t size = 0; size < 100; size++) {
        arena_alloc(size);
        assert_int_equal((size_t)NEW_ARRAY(long double, size + 1) % alignof(long double), 0);
        assert_int_equal((size_t)NEW_ARRAY(void *, size + 1) % alignof(void *), 0);
    }
}

#define ASSERT_FORMATS(...)                                                                                  \
    assert_string_equal(arena_format(__VA_ARGS__), arena_adopt(g_strdup_printf(__VA_ARGS__), g_free))

TEST(text_is_formatted_as_by_printf)
{
    ASSERT_FORMATS("%s%c %d %d %lld", "a", 'b', 0, G_MININT, (long long)G_MININT64);
    ASSERT_FORMATS("%.*s|%.*s|%.*s|%.*s", 2, "abc", 0, "abc", 9, "abc", -1, "abc");
    ASSERT_FORMATS("%s %5.1f%% %-4d|", "then", 2.5, 3);
    GString *text = text_new();
    for (gsize length = 0; length < KEYS; length++) {
        const char *filler = arena_adopt(g_strnfill(length, 'x'), g_free);
        ASSERT_FORMATS("%s%d.", filler, -12);
        text_add(text, "%s%ld", "x", -1L);
        assert_int_equal(strlen(text->str), text->len);
        assert_int_equal(text->len, 3 * (length + 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array_through_additions_and_removals),
        cmocka_unit_test(text_keys_are_compared_by_their_letters),
        cmocka_unit_test(a_list_keeps_its_order),
        cmocka_unit_test(a_container_grows_where_it_was_made),
        cmocka_unit_test(memory_is_aligned_after_any_size),
        cmocka_unit_test(text_is_formatted_as_by_printf),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
