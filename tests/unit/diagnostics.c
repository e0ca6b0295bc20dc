#include "base/diagnostics.h"

#include "unit.h"

#include <glib/gstdio.h>
#include <string.h>

/* What is shown below the first line of an error at that place in a file of that text. */
static const char *excerpt(const char *text, int line, int column)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    Diagnostics *diags = diagnostics_new();
    diag_error(diags, (Span){path, line, column}, "wrong");
    const char *rendered = diagnostics_render(diags);
    assert_int_equal(g_remove(path), 0);
    return strchr(rendered, '\n') + 1;
}

TEST(a_message_gives_place_cause_and_remedy)
{
    Diagnostics *diags = diagnostics_new();
    diag_error(diags, (Span){"gone.c", 3, 7}, "no %s", "luck");
    diag_help(diags, "try %d", 2);
    diag_note(diags, (Span){.file = "gone.c"}, "by the way");
    diag_error(diags, (Span){0}, "nowhere");
    assert_int_equal(diags->errors, 2);
    assert_string_equal(diagnostics_render(diags), "gone.c:3:7: error: no luck\nhelp: try 2\n"
                                                   "gone.c: note: by the way\nadjoin: error: nowhere\n");
}

TEST(a_repeat_is_dropped_and_its_remedy_goes_to_no_other)
{
    Diagnostics *diags = diagnostics_new();
    for (int i = 0; i < 3; i++) {
        diag_error(diags, (Span){0}, "cause %d", i % 2);
        diag_help(diags, "remedy %d", i % 2);
    }
    assert_int_equal(diags->errors, 2);
    assert_string_equal(diagnostics_render(diags),
                        "adjoin: error: cause 0\nhelp: remedy 0\nadjoin: error: cause 1\nhelp: remedy 1\n");
}

TEST(line_endings_and_byte_order_marks_do_not_show)
{
    const char *wanted = "    2 | y = speed;\n      |     ^~~~~\n";
    assert_string_equal(excerpt("a\ny = speed;\nb\n", 2, 5), wanted);
    assert_string_equal(excerpt("a\r\ny = speed;\r\nb", 2, 5), wanted);
    assert_string_equal(excerpt("a\ry = speed;", 2, 5), wanted);
    assert_string_equal(excerpt("\xEF\xBB\xBFx + y", 1, 6), "    1 | x + y\n      |   ^\n");
}

TEST(the_caret_allows_for_tabs_and_encodings)
{
    assert_string_equal(excerpt("a\t+", 1, 3), "    1 | a       +\n      |         ^\n");
    assert_string_equal(excerpt("\xC3\xA9 +", 1, 4), "    1 | \xC3\xA9 +\n      |   ^\n");
    assert_string_equal(excerpt("\xE9\x1B +", 1, 4), "    1 | \xEF\xBF\xBD? +\n      |    ^\n");
}

TEST(a_place_beyond_the_text_does_no_harm)
{
    assert_string_equal(excerpt("ab", 9, 1), "");
    assert_string_equal(excerpt("ab", 1, 50), "    1 | ab\n      |   ^\n");
}

TEST(a_huge_line_is_cut_round_the_caret)
{
    const char *shown = excerpt(arena_format("%*shere%*s", 1000000, "", 1000000, ""), 1, 1000001);
    const char *caret_line = strchr(shown, '\n') + 1;
    assert_in_range(strlen(shown), 1, 400);
    assert_int_equal(strstr(shown, "here") - shown, strstr(caret_line, "^~~~\n") - caret_line);
}

TEST(only_a_close_name_is_suggested)
{
    List *names = list_new();
    list_add(names, "pressure");
    list_add(names, "presume");
    list_add(names, "Mass");
    assert_string_equal(nearest_name("presure", names), "pressure");
    assert_string_equal(nearest_name("rpesume", names), "presume");
    assert_string_equal(nearest_name("MASS", names), "Mass");
    assert_null(nearest_name("velocity", names));
    assert_null(nearest_name("", names));
    assert_null(nearest_name(arena_format("%*s", 100000, "mass"), names));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_gives_place_cause_and_remedy),
        cmocka_unit_test(a_repeat_is_dropped_and_its_remedy_goes_to_no_other),
        cmocka_unit_test(line_endings_and_byte_order_marks_do_not_show),
        cmocka_unit_test(the_caret_allows_for_tabs_and_encodings),
        cmocka_unit_test(a_place_beyond_the_text_does_no_harm),
        cmocka_unit_test(a_huge_line_is_cut_round_the_caret),
        cmocka_unit_test(only_a_close_name_is_suggested),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
