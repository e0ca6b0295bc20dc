/* The stand-in for a routine with neither source nor rule, under -differences. For each real of its inputs
 * that has a derivative, it makes four further calls:
 *
 *     f'(x) = [8 (f(x + h) - f(x - h)) - (f(x + 2h) - f(x - 2h))] / 12h
 *
 * The calls are not frozen, so a derivative that comes by a global is still refused.
 */
#include "analysis/library.h"
#include "analysis/messages.h"
#include "base/explanations.h"
#include "ir/leaves.h"
#include "rules/slots.h"

#include <float.h>
#include <math.h>

/* Where the errors of truncation and rounding balance. */
static Expr *steps(double count)
{
    return expr_number(&type_double, count * pow(11.25 * DBL_EPSILON, 0.2));
}

/* An element may stand for the rest of its array. */
static bool is_lone(const Expr *pointer)
{
    const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
    return place ? place->kind != EXPR_ELEMENT && place->type->kind != TYPE_ARRAY : pointer->type->is_single;
}

static bool is_always_lone(const Function *routine, const List *callers, int position)
{
    FOR_EACH (Function, caller, callers)
        FOR_EACH_STMT (stmt, caller->body) {
            if (stmt->kind != STMT_CALL || (stmt_callee(stmt) && stmt_callee(stmt) != routine))
                continue;
            if (!stmt_callee(stmt) || !is_lone(expr_uncast(call_argument(stmt, position))))
                return false;
        }
    return true;
}

/* In `tangent`, a pointer that is only ever given the address of a variable is a reference. */
static OwnRule *rule_of(Function *routine, const List *callers)
{
    OwnRule *rule = NEW(OwnRule, routine, arena_copy(routine, sizeof *routine), list_new(), routine->span,
                        RULE_DIFFERENCES);
    rule->tangent->parameters = list_new();
    FOR_EACH (Var, original, routine->parameters) {
        Var *parameter = arena_copy(original, sizeof *original);
        parameter->is_reference |=
            type_is_data_pointer(parameter->type) && is_always_lone(routine, callers, original_index);
        list_add(rule->tangent->parameters, parameter);
        list_add(rule->pairings, NEW(Pairing, original_index, original_index));
    }
    return rule;
}

/* False if no derivative could pass. */
static bool settle_slots(const Writer *writer)
{
    bool has_input = false, has_output = writer->rule->routine->result->kind == TYPE_REAL;
    FOR_EACH (Slot, slot, writer->slots) {
        if (!slot->count || holds_complex(slot) || !type_contains(slot->held, type_is_floating)) {
            slot->derivative = NULL;
            ((Pairing *)slot->pairing)->derivative = -1;
        }
        /* An array that is left out is reported by refuse_partial_rules. */
        has_input |= type_reaches(slot->value->type, type_is_floating);
        has_output |= slot->derivative && slot->is_output;
    }
    const Type *result = writer->rule->routine->result;
    return has_input && has_output && (result->kind == TYPE_REAL || !type_reaches(result, type_is_floating));
}

/* `moved` may be NULL. */
static void emit_evaluation(const Writer *writer, Builder *at, const Each *moved, int by)
{
    FOR_EACH (Slot, slot, writer->slots) {
        if (slot->values && slot->held->kind == TYPE_RECORD)
            emit_other_members(at, expr_var(slot->values), in_argument(&(Each){slot}));
        FOR_EACH_OF (Each, each, slot->values ? each_of(at, slot) : NULL) {
            Expr *value = slot->is_input ? in_argument(each) : expr_zero(&type_double);
            emit_assign(&each->at, in_copy(each, slot->values),
                        type_is_floating(value->type) ? expr_blend(value, expr_zero(value->type)) : value);
        }
    }
    if (moved)
        emit_assign(at, in_copy(moved, moved->slot->values),
                    expr_binary(OP_ADD, in_copy(moved, moved->slot->values), steps(by)));
    emit_rule_call(writer, at, writer->result ? writer->result->values : writer->returned);
}

static void emit_column(const Writer *writer, Each *column)
{
    static const struct {
        int by, weight;
    } points[] = {{1, 8}, {-1, -8}, {2, -1}, {-2, 1}};
    Builder at = if_varied(column);
    const List *outputs = outputs_of(writer);
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        emit_evaluation(writer, &at, column, points[i].by);
        FOR_EACH (Slot, output, outputs)
            FOR_EACH_OF (Each, each, output->sums ? each_of(&at, output) : NULL) {
                Expr *slope = in_copy(each, output->derivatives);
                Expr *term = expr_binary(OP_MUL, expr_integer(&type_int, points[i].weight),
                                         in_copy(each, output->values));
                emit_assign(&each->at, slope, i ? expr_binary(OP_ADD, expr_copy(slope), term) : term);
            }
    }
    FOR_EACH (Slot, output, outputs)
        FOR_EACH_OF (Each, each, output->sums ? each_of(&at, output) : NULL)
            emit_term(each,
                      expr_binary(OP_MUL, expr_binary(OP_DIV, in_copy(each, output->derivatives), steps(12)),
                                  in_argument(column)));
}

static void emit_body(Writer *writer)
{
    Builder *at = &writer->at;
    const Type *result = writer->rule->routine->result;
    emit_copies(writer);
    if (result->kind != TYPE_VOID)
        writer->returned = emit_declare(at, var_new("returned", result))->var;
    if (result->kind == TYPE_REAL) {
        add_result(writer, var_new("result", result));
        writer->result->derivatives = emit_room(writer, writer->result, "slope");
    }
    emit_zero_sums(writer);
    FOR_EACH (Slot, input, writer->slots)
        FOR_EACH_OF (Each, column, input->derivative && input->is_input ? each_of(at, input) : NULL)
            emit_column(writer, column);
    emit_evaluation(writer, at, NULL, 0);
    FOR_EACH_OF (Slot, output, outputs_of(writer)) {
        if (output->held->kind == TYPE_RECORD)
            emit_other_members(at, in_argument(&(Each){output}), expr_var(output->values));
        FOR_EACH_REAL (each, at, output) {
            Expr *value = in_copy(each, output->values);
            if (output->sums)
                value = expr_blend(value, expr_binary(OP_ADD, expr_copy(value), in_copy(each, output->sums)));
            emit_assign(&each->at, output->given ? in_argument(each) : expr_var(writer->returned), value);
        }
    }
    emit_ending(writer);
}

Function *stand_in_by_differences(Program *program, Function *routine, const List *callers, List *made,
                                  const OwnRule **chosen)
{
    if (routine->body || call_kind(routine) != CALL_UNKNOWN || routine->rule || routine->verbatim ||
        routine->is_variadic || routine->is_passive || is_standard_routine(routine) ||
        is_mpi_routine(routine))
        return NULL;
    Function *stand_in = stand_in_new(program, routine, routine, routine->span);
    Writer *writer = writer_new(*chosen = rule_of(routine, callers), NULL, stand_in);
    if (!settle_slots(writer))
        return NULL;
    writer->kind = KIND_BY_BASIS;
    writer->callee = routine;
    /* Once inlined, its calls would get the stand-in again. */
    stand_in->stays_whole = true;
    emit_body(writer);
    explain(routine->span, "'%s' has no source, so its derivatives are finite differences", routine->name);
    list_add(made, stand_in);
    return stand_in;
}
