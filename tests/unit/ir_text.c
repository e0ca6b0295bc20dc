#include "ir/stmt.h"
#include "ir/text_real.h"

#include "ir_text.h"

#include <float.h>

/* Every part of the grammar, as the writer spells it. */
static const char sample[] =
    "union either size 8 {\n"
    "    whole: long;\n"
    "    real: double;\n"
    "}\n"
    "library struct _IO_FILE;\n"
    "struct _ size 4 {\n"
    "    flag: uint bits 3;\n"
    "}\n"
    "struct node size 32 pack 8 align 16 {\n"
    "    next: *struct node;\n"
    "    _'1: struct _ at 8;\n"
    "    value: complex double at 16 align 16;\n"
    "}\n"
    "// Shared.\n"
    "//\n"
    "// Twice.\n"
    "private thread_local global @table: [2]union either = <[2]union either>{{.real = -0.0}, {}};\n"
    "private linear global @count: unsigned integer 16 \"unsigned __int128\" align 32 in @walk;\n"
    "library global @stdout: *library FILE = struct _IO_FILE;\n"
    "global @hook: *function(double) -> double = @root;\n"
    "library noreturn function @stop(format: restrict *const char, ...) -> void;\n"
    "library function @root'1(x: double) -> double computes sqrt;\n"
    "private function @root(x: double) -> double {\n"
    "    return ~exp(x) - neg(1.5) * -(x + -inf) / <double>nan:float;\n"
    "}\n"
    "function @walk(n: int, linear a: *double shape(-1, n + 1), list: *struct node) -> double {\n"
    "    var sum: double;\n"
    "    linear temp sum'1: []double length n;\n"
    "    // Each in turn.\n"
    "    for #L i: int from 0 to n simd sums sum {\n"
    "        linear sum'1[i] = *a - (a[i] - 1e-300);\n"
    "        continue #L;\n"
    "    }\n"
    "    block #failed {\n"
    "        loop list != 0:*struct node && !(*list)._'1.flag {\n"
    "            if lround(cabs((*list).value * 2.0:complex double)):long < -3:long {\n"
    "                break #failed;\n"
    "            } else {\n"
    "                call sum, sum'1[0] = (@hook)(sum);\n"
    "            }\n"
    "        } step {\n"
    "            list = (*list).next;\n"
    "        }\n"
    "    }\n"
    "    for temp if'1: size_t from 0:size_t to sizeof<struct node> reversed {\n"
    "        call @stop(\"%s \\\"quoted\\\"\", &sum'1[if'1], 18446744073709551615:ulong);\n"
    "    }\n"
    "}\n"
    "file \"a b.c\" {\n"
    "    \"#include <stdio.h>\"\n"
    "    @table\n"
    "    @walk\n"
    "}\n";

static const char *error_in(const char *text)
{
    Diagnostics *diags = diagnostics_new();
    assert_null(ir_read_text("test.ir", text, diags));
    assert_int_equal(diags->errors, 1);
    return arena_format("%d:%d: %s", diags->latest->span.line, diags->latest->span.column,
                        diags->latest->cause);
}

static const char *repeated(const char *piece, int count)
{
    GString *text = text_new();
    for (int i = 0; i < count; i++)
        g_string_append(text, piece);
    return text->str;
}

TEST(reading_and_writing_give_the_text_back)
{
    assert_string_equal(ir_program_text(read_program(sample)), sample);
}

TEST(line_ends_and_a_byte_order_mark_change_nothing)
{
    GString *saved = g_string_append(g_string_append(text_new(), "\xEF\xBB\xBF"), sample);
    g_string_replace(saved, "\n", "\r\n", 0);
    assert_string_equal(ir_program_text(read_program(saved->str)), sample);
}

TEST(copies_of_a_function_have_one_text)
{
    const Function *walk = list_last(read_program(sample)->functions);
    Function *copy = function_copy(walk);
    assert_string_equal(ir_function_text(copy), ir_function_text(walk));
    ((Stmt *)list_last(copy->body))->is_reversed = false;
    assert_string_not_equal(ir_function_text(copy), ir_function_text(walk));
}

TEST(a_program_includes_what_it_only_mentions)
{
    Program *program = read_program(sample);
    program->functions = program->globals = NULL;
    assert_contains(ir_program_text(read_program(ir_program_text(program))), "global @hook");
}

TEST(errors_say_where_and_what)
{
    assert_string_equal(error_in("global @a: doubel;"), "1:12: 'doubel' is not a type");
    assert_string_equal(error_in("function @f() -> int {\n  return x;\n}"), "2:10: 'x' is not declared");
    assert_string_equal(error_in("global @a: int = 1 + 2.0;"),
                        "1:20: the types of 'add' and its operands disagree");
    assert_string_equal(error_in("function @f() -> int {\n  return 1.0;\n}"),
                        "2:3: a returned value has the wrong type");
    assert_string_equal(error_in("struct s { a: struct s; }"),
                        "1:12: 'a' holds a record that is not yet defined");
    assert_string_equal(error_in("global @a: *char = \"open"), "1:20: this string does not end");
    assert_string_equal(error_in("global @a: [9223372036854775807]int;"), "1:13: this array is too large");
}

TEST(nesting_is_limited)
{
    int deep = TEXT_DEEPEST_NESTING + 1;
    const char *texts[] = {
        arena_format("global @a: %sint;", repeated("*", deep)),
        arena_format("global @a: int = %s1%s;", repeated("(", deep), repeated(")", deep)),
        arena_format("global @a: int = 1%s;", repeated(" + 1", deep)),
        arena_format("function @f() -> void {%s%s}", repeated("block {", deep), repeated("}", deep)),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_contains(error_in(texts[i]), "levels deep");
}

TEST(damaged_text_is_read_or_refused)
{
    for (int at = 0; sample[at]; at++) {
        const char *texts[] = {arena_format("%.*s", at, sample),
                               arena_format("%.*s%s", at, sample, sample + at + 1)};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
            Diagnostics *diags = diagnostics_new();
            const Program *program = ir_read_text("test.ir", texts[i], diags);
            assert_int_equal(diags->errors, program ? 0 : 1);
            assert_true(program || diags->latest->span.line > 0);
        }
    }
}

TEST(reals_take_the_fewest_digits)
{
    assert_string_equal(real_text(0.1, &type_double), "0.1");
    assert_string_equal(real_text(0.1F, &type_float), "0.1");
    assert_string_equal(real_text(0.1L, &type_long_double), "0.1");
    assert_string_equal(real_text(0.1 + 0.2, &type_double), "0.30000000000000004");
    assert_string_equal(real_text(-1200, &type_double), "-1200.0");
    assert_string_equal(real_text(1e22, &type_double), "1e22");
    assert_string_equal(real_text(DBL_TRUE_MIN, &type_double), "5e-324");
    assert_string_equal(real_text(DBL_MAX, &type_double), "1.7976931348623157e308");
}

TEST(reals_read_back_exactly)
{
    const Type *types[] = {&type_float, &type_double, &type_long_double};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        long double real = 1e-44L;
        for (int step = 0; step < 1000; step++) {
            real *= -1.2L;
            assert_true(real_read(real_text(real, types[i]), types[i]) == real_rounded(real, types[i]));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_and_writing_give_the_text_back),
        cmocka_unit_test(line_ends_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(copies_of_a_function_have_one_text),
        cmocka_unit_test(a_program_includes_what_it_only_mentions),
        cmocka_unit_test(errors_say_where_and_what),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(damaged_text_is_read_or_refused),
        cmocka_unit_test(reals_take_the_fewest_digits),
        cmocka_unit_test(reals_read_back_exactly),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
