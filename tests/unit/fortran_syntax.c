#include "front/fortran/syntax/parse.h"

#include "unit.h"

#include <glib/gstdio.h>
#include <string.h>

static Diagnostics *diags;

static ParsedFile *parse(SourceForm form, int line_length, const char *source)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_file_set_contents(path, source, -1, NULL);
    diags = diagnostics_new();
    ParsedFile *file =
        parse_file(NEW(FortranInput, arena_format("%s", path), form, .line_length = line_length), diags);
    g_remove(path);
    return file;
}

/* The statements as free form spells them, or else where the errors are. */
static const char *summary(const ParsedFile *file)
{
    GString *out = text_new();
    FOR_EACH (Diagnostic, error, diags->messages)
        g_string_append_printf(out, "%d:%d ", error->span.line, error->span.column);
    FOR_EACH (SourceLine, line, diags->errors ? NULL : file->lines)
        g_string_append_printf(out, "%s%s|", line->label ? arena_format("%d ", line->label) : "", line->text);
    return out->str;
}

static const char *fixed(const char *source)
{
    return summary(parse(SOURCE_FIXED_FORM, 0, source));
}

static const char *free_form(const char *source)
{
    return summary(parse(SOURCE_FREE_FORM, 0, source));
}

static const Statement *first_statement(const ParsedFile *file)
{
    return list_at(((ProgramUnit *)list_at(file->units, 0))->body, 0);
}

static const char *bracketed(const Node *node)
{
    if (node->kind == NODE_UNARY)
        return arena_format("(%s%s)", node->text, bracketed(node->a));
    return node->kind == NODE_BINARY
               ? arena_format("(%s%s%s)", bracketed(node->a), node->text, bracketed(node->b))
               : node->text;
}

static const char *grouping(const char *expression)
{
    return bracketed(first_statement(parse(SOURCE_FREE_FORM, 0, arena_format("x = %s\nend", expression)))->b);
}

TEST(operators_group_as_the_standard_says)
{
    assert_string_equal(grouping("-a**b**c*d + e"), "((-((a**(b**c))*d))+e)");
    assert_string_equal(grouping("a ** -b * c"), "((a**(-b))*c)");
    assert_string_equal(grouping(".not. 1.eq.a .and. b .or. c"), "(((.not.(1==a)).and.b).or.c)");
    assert_string_equal(grouping(".inv. a * b .cross. c + 1.e0"), "(((.inv.a)*b).cross.(c+1.e0))");
}

TEST(fixed_form_ignores_blanks)
{
    assert_string_equal(fixed("      do 20 k = 1.5 d0\n      DO2 0K=1,5\n   20 callf(a b)\n      e n d"),
                        "do20k = 1.5d0|DO 20 K=1,5|20 call f(ab)|end|");
    assert_string_equal(fixed("      real*8d1,h\n      doubleprecisionx\n      end"),
                        "real*8 d1,h|double precision x|end|");
}

TEST(fixed_form_has_columns)
{
    assert_string_equal(
        fixed("10\tx = 1 ! one\nC remark\nD     x = 9\n\t1+ 2; y = 3\n     !+ 4\n     0end\n"),
        "10 x = 1 + 2|y = 3+ 4|end|");
}

TEST(holleriths_hide_punctuation)
{
    const ParsedFile *file = parse(SOURCE_FIXED_FORM, 0, "    1 format(1x4h';!),i2)\n      end");
    assert_string_equal(first_statement(file)->name, "(1x,''';!)',i2)");
}

TEST(text_past_column_72)
{
    assert_string_equal(fixed(arena_format("%-72sMAIN0010\n      end", "      x = 1")), "x = 1|end|");
    assert_string_equal(fixed(arena_format("%-72sb)\n      end", "      x = (a +")), "x = (a + b)|end|");
    const char *ambiguous = arena_format("%-72s+ b\n      end", "      x = a");
    assert_string_equal(fixed(ambiguous), "1:73 ");
    assert_string_equal(summary(parse(SOURCE_FIXED_FORM, 72, ambiguous)), "x = a|end|");
    assert_string_equal(summary(parse(SOURCE_FIXED_FORM, 132, ambiguous)), "x = a + b|end|");
}

TEST(free_form_continues_tokens_and_strings)
{
    assert_string_equal(free_form("\xEF\xBB\xBF"
                                  "ca&\r\n ! \xE9\r\n &ll f('a!&\r\n &b', & ! c\r\n 2)\r\n\f\r\nend"),
                        "call f('a!b', 2)|end|");
}

TEST(keywords_are_not_reserved)
{
    assert_string_equal(free_form("if (if) then = else\nend = do(1)\nif(a)then\nelseif(b)then\nendif\nend"),
                        "if (if) then = else|end = do(1)|if(a)then|elseif(b)then|endif|end|");
}

TEST(a_jump_to_a_shared_terminator_ends_its_own_loop_s_trip)
{
    const Statement *outer =
        first_statement(parse(SOURCE_FREE_FORM, 0, "do 1 i=1,2\ngoto 1\ndo 1 j=1,2\n1 x=0\nend"));
    const Statement *jump = list_at(outer->body, 0), *last = list_last(outer->body);
    assert_int_equal(last->kind, STATEMENT_CONTINUE);
    assert_int_equal(jump->a->integer, last->label);
}

TEST(each_error_is_reported_once)
{
    assert_string_equal(free_form("x = 1 +\nif (a b) then\ny = 'c\nend if\ndo\nend"), "1:8 2:7 3:5 5:1 ");
}

TEST(nesting_has_a_limit)
{
    g_autofree char *brackets = g_strnfill(100000, '(');
    free_form(arena_format("x = %s\nend", brackets));
    assert_int_equal(diags->errors, 1);
    assert_non_null(strstr(diags->latest->cause, "nests"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_group_as_the_standard_says),
        cmocka_unit_test(fixed_form_ignores_blanks),
        cmocka_unit_test(fixed_form_has_columns),
        cmocka_unit_test(holleriths_hide_punctuation),
        cmocka_unit_test(text_past_column_72),
        cmocka_unit_test(free_form_continues_tokens_and_strings),
        cmocka_unit_test(keywords_are_not_reserved),
        cmocka_unit_test(a_jump_to_a_shared_terminator_ends_its_own_loop_s_trip),
        cmocka_unit_test(each_error_is_reported_once),
        cmocka_unit_test(nesting_has_a_limit),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
