#include "driver/head.h"

#include "unit.h"

static void append_variables(GString *out, const List *variables)
{
    FOR_EACH (List, path, variables)
        FOR_EACH (const char, name, path)
            g_string_append_printf(out, "%s%s", name_index ? "." : path_index ? "," : "", name);
}

/* The heads in one spelling, or else the column and cause of the error. */
static const char *parsed(const char *text)
{
    Diagnostics *diags = diagnostics_new();
    const List *heads = parse_heads(text, diags);
    if (!heads)
        return arena_format("%d: %s", diags->latest->span.column, diags->latest->cause);
    GString *out = text_new();
    FOR_EACH (Head, head, heads) {
        g_string_append_printf(out, "%s%s:%s[%s](", head_index ? " " : "", head->module ? head->module : "",
                               head->routine, head->tag ? head->tag : "");
        append_variables(out, head->dependents);
        g_string_append(out, ")/(");
        append_variables(out, head->independents);
        g_string_append(out, ")");
    }
    return out->str;
}

TEST(the_separator_orders_the_lists)
{
    assert_string_equal(parsed("p(y)/(x)"), ":p[](y)/(x)");
    assert_string_equal(parsed("p(x)\\(y)"), ":p[](y)/(x)");
    assert_string_equal(parsed("p(x)>(y)"), ":p[](y)/(x)");
}

TEST(lists_may_be_empty_or_absent)
{
    assert_string_equal(parsed("p"), ":p[]()/()");
    assert_string_equal(parsed("p(y)"), ":p[](y)/()");
    assert_string_equal(parsed("p()/(x)"), ":p[]()/(x)");
    assert_string_equal(parsed("p(x)>( )"), ":p[]()/(x)");
}

TEST(names_take_modules_tags_and_components)
{
    assert_string_equal(parsed("m%p[X](a%b.c)/(s.t, u)"), "m:p[X](a.b.c)/(s.t,u)");
    assert_string_equal(parsed("m.p[2](\xCE\xB1)/(x$1)"), "m:p[2](\xCE\xB1)/(x$1)");
}

TEST(blanks_separate_and_surround)
{
    assert_string_equal(parsed("\tp [ X ] ( a b , c ) / ( d )\r\n q r(y)"),
                        ":p[X](a,b,c)/(d) :q[]()/() :r[](y)/()");
}

TEST(errors_point_at_the_place)
{
    assert_string_equal(parsed(" "), "2: expected a routine's name in -head");
    assert_string_equal(parsed("p(y"), "4: expected ')' in -head");
    assert_string_equal(parsed("p(y[0])/(x)"), "4: expected an extent in -head");
    assert_string_equal(parsed("p(y(1))/(x)"), "4: expected ')' in -head");
    assert_string_equal(parsed("p(y)/x"), "6: expected '(' in -head");
    assert_string_equal(parsed("p(y,)/(x)"), "5: expected a variable's name in -head");
    assert_string_equal(parsed("p(y)/(s.)"), "9: expected a component's name in -head");
    assert_string_equal(parsed("p(y)/(1x)"), "7: expected a variable's name in -head");
    assert_string_equal(parsed("p[a b](y)"), "5: expected ']' in -head");
    assert_string_equal(parsed("p[](y)"), "3: expected a tag in -head");
    assert_string_equal(parsed("p(y)(x)"), "5: expected a routine's name in -head");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_separator_orders_the_lists),
        cmocka_unit_test(lists_may_be_empty_or_absent),
        cmocka_unit_test(names_take_modules_tags_and_components),
        cmocka_unit_test(blanks_separate_and_surround),
        cmocka_unit_test(errors_point_at_the_place),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
