#include "analysis/keep.h"
#include "analysis/values.h"
#include "ir/verify.h"

#include "ir_text.h"

enum { LOOP, FIRST, STEP, SECOND };

/* A copy that was made in scratch memory, which has been used again since. */
static Function *kept_sample(void)
{
    Function *source = list_last(read_program("function @f(n: int, m: int, x: *double) -> void {\n"
                                              "    for i: int from 0 to n {\n"
                                              "        x[i + n] = x[m + 1];\n"
                                              "        m = i;\n"
                                              "        x[i + n] = x[m + 1];\n"
                                              "    }\n"
                                              "}\n")
                                     ->functions);
    Pool *outer = scratch_open();
    Function *copy = function_copy(source);
    values_build(copy);
    function_keep(copy);
    scratch_close(outer);
    outer = scratch_open();
    scratch_alloc(10000);
    scratch_close(outer);
    assert_null(ir_verify(copy));
    assert_string_equal(ir_function_text(copy), ir_function_text(source));
    return copy;
}

static Stmt *at(const Function *function, int position)
{
    return list_at(block_flatten(function->body), position);
}

TEST(only_subscripts_that_keep_their_meaning_are_shared)
{
    Function *f = kept_sample();
    assert_ptr_equal(at(f, FIRST)->target->operands[1], at(f, SECOND)->target->operands[1]);
    values_build(f);
    assert_true(expr_identical(at(f, FIRST)->target, at(f, SECOND)->target));
    assert_false(expr_identical(at(f, FIRST)->value, at(f, SECOND)->value));
}

TEST(a_substitution_leaves_the_other_parents_alone)
{
    Function *f = kept_sample();
    Var *counter = at(f, LOOP)->var;
    Map *replacements = map_new();
    map_put(replacements, counter, expr_integer(&type_int, 3));
    expr_substitute(&at(f, FIRST)->target, replacements);
    assert_false(expr_mentions(at(f, FIRST)->target, counter));
    assert_true(expr_mentions(at(f, SECOND)->target, counter));
}

TEST(a_copy_gets_its_own_variables)
{
    Function *f = kept_sample();
    Function *copy = function_copy(f);
    assert_null(ir_verify(f));
    assert_null(ir_verify(copy));
    assert_false(expr_mentions(at(copy, FIRST)->target, at(f, LOOP)->var));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_subscripts_that_keep_their_meaning_are_shared),
        cmocka_unit_test(a_substitution_leaves_the_other_parents_alone),
        cmocka_unit_test(a_copy_gets_its_own_variables),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
