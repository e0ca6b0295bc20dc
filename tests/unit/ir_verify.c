#include "ir/stmt.h"
#include "ir/verify.h"

#include "ir_text.h"

/* A sound function for each test to damage, and its statements in order. */
enum { DECLARE, LOOP, INNER_DECLARE, INNER_ASSIGN, BREAK, LINEAR, CALL, RETURN };

static Function *sample(void)
{
    return list_last(read_program("function @g(x: double) -> double;\n"
                                  "function @f(n: int, x: *const double, linear xd: *double) -> double {\n"
                                  "    var sum: double;\n"
                                  "    for #L i: int from 0 to n {\n"
                                  "        var term: double;\n"
                                  "        term = x[i] * sum;\n"
                                  "        break #L;\n"
                                  "    }\n"
                                  "    linear xd[1] = xd[0];\n"
                                  "    call sum = @g(sum);\n"
                                  "    return sum;\n"
                                  "}\n")
                         ->functions);
}

static Stmt *at(const Function *function, int position)
{
    return list_at(block_flatten(function->body), position);
}

TEST(a_fault_comes_with_its_position)
{
    Function *f = sample();
    assert_null(ir_verify(f));
    at(f, RETURN)->value = expr_var(at(f, INNER_DECLARE)->var);
    assert_string_equal(ir_verify(f),
                        "test.ir:11:5: in 'f': 'term' is used outside the scope of any declaration");
}

TEST(a_variable_is_declared_once)
{
    Function *f = sample();
    at(f, INNER_DECLARE)->var = at(f, DECLARE)->var;
    assert_contains(ir_verify(f), "'sum' is declared twice");
}

TEST(a_node_has_one_parent)
{
    Function *f = sample();
    at(f, RETURN)->value = at(f, CALL)->target;
    assert_contains(ir_verify(f), "an expression for a variable has two parents");
    f = sample();
    list_add(f->body, at(f, RETURN));
    assert_contains(ir_verify(f), "a statement has two parents");
}

TEST(conversions_are_explicit)
{
    Function *f = sample();
    at(f, INNER_ASSIGN)->value->operands[1] = expr_integer(&type_int, 2);
    assert_contains(ir_verify(f), "'mul' and its operands disagree");
    at(f, INNER_ASSIGN)->value = expr_number(&type_float, 2);
    assert_contains(ir_verify(f), "an assigned value has the wrong type");
}

TEST(a_target_is_a_place_other_than_a_counter)
{
    Function *f = sample();
    at(f, INNER_ASSIGN)->target = expr_number(&type_double, 1);
    assert_contains(ir_verify(f), "not a place");
    at(f, INNER_ASSIGN)->target = expr_var(at(f, LOOP)->var);
    assert_contains(ir_verify(f), "counter is assigned");
}

TEST(jumps_stay_inside_their_constructs)
{
    Function *f = sample();
    emit_jump(&(Builder){.block = f->body}, STMT_CONTINUE, at(f, LOOP));
    assert_contains(ir_verify(f), "not in the body of its loop");
    at(f, BREAK)->construct = at(f, CALL);
    assert_contains(ir_verify(f), "not inside what it leaves");
    at(f, BREAK)->kind = STMT_GOTO;
    assert_contains(ir_verify(f), "label or goto");
}

TEST(arguments_match_parameters)
{
    Function *f = sample();
    at(f, CALL)->arguments = list_of(expr_integer(&type_int, 1));
    assert_contains(ir_verify(f), "argument 1 of g");
    at(f, CALL)->arguments = list_new();
    assert_contains(ir_verify(f), "0 arguments for 1 parameters");
}

TEST(a_linear_assignment_is_to_a_linear_variable)
{
    Function *f = sample();
    at(f, INNER_ASSIGN)->is_linear = true;
    assert_contains(ir_verify(f), "not part of a linear variable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_comes_with_its_position),
        cmocka_unit_test(a_variable_is_declared_once),
        cmocka_unit_test(a_node_has_one_parent),
        cmocka_unit_test(conversions_are_explicit),
        cmocka_unit_test(a_target_is_a_place_other_than_a_counter),
        cmocka_unit_test(jumps_stay_inside_their_constructs),
        cmocka_unit_test(arguments_match_parameters),
        cmocka_unit_test(a_linear_assignment_is_to_a_linear_variable),
    };
    arena_open();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    arena_close();
    return failures;
}
