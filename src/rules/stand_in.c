/* Writes the stand-in for a routine that has a tangent of the user's: see own.h. */
#include "base/explanations.h"
#include "rules/slots.h"

static void emit_filling_of(const Writer *writer, Each *each, Var *carrier)
{
    const Slot *slot = each->slot;
    Expr *zero = expr_zero(in_copy(each, slot->values)->type);
    Expr *value = slot->is_input ? in_argument(each) : expr_copy(zero);
    Expr *derivative = zero;
    if (slot->is_input && writer->kind == KIND_TRANSPOSED) {
        derivative = expr_blend(zero, expr_copy(value));
        value = expr_blend(value, expr_copy(zero));
    } else if (slot->is_input && carrier) {
        emit_assign(&each->at, expr_var(carrier), expr_binary(OP_ADD, expr_var(carrier), expr_copy(value)));
        derivative = expr_op(OP_TANGENT, value->type, expr_copy(value), NULL, NULL);
    }
    emit_assign(&each->at, in_copy(each, slot->values), value);
    if (slot->derivatives)
        emit_assign(&each->at, in_copy(each, slot->derivatives), derivative);
}

/* `carrier` takes in every input, for the outputs of a direct call to depend on. */
static void emit_filling(const Writer *writer, Builder *at, Var *carrier)
{
    FOR_EACH (Slot, slot, writer->slots) {
        if (!slot->values)
            continue;
        emit_surroundings(at, slot);
        FOR_EACH_REAL (each, at, slot)
            emit_filling_of(writer, each, carrier);
    }
}

static void emit_tangent_call(const Writer *writer, Builder *at)
{
    Stmt *call = emit_rule_call(writer, at, writer->returned);
    call->is_frozen = call->thaws = writer->kind != KIND_TRANSPOSED;
    if (writer->result)
        list_add(call->arguments, expr_address(expr_var(writer->result->values)));
}

static void emit_column(const Writer *writer, Each *column)
{
    Builder at = if_varied(column);
    emit_filling(writer, &at, NULL);
    emit_assign(&at, in_copy(column, column->slot->derivatives), expr_integer(&type_int, 1));
    emit_tangent_call(writer, &at);
    FOR_EACH_OF (Slot, output, outputs_of(writer))
        FOR_EACH_OF (Each, each, output->sums ? each_of(&at, output) : NULL)
            emit_term(each, expr_binary(OP_MUL, in_copy(each, output->derivatives), in_argument(column)));
}

/* Each sum has the derivative of its output. Its value means nothing. */
static void emit_columns(Writer *writer)
{
    emit_zero_sums(writer);
    FOR_EACH (Slot, input, writer->slots)
        FOR_EACH_OF (Each, column, input->derivative && input->is_input ? each_of(&writer->at, input) : NULL)
            emit_column(writer, column);
}

static Expr *delivered(const Each *each, Var *carrier)
{
    const Slot *slot = each->slot;
    Expr *value = in_copy(each, slot->values);
    if (!slot->derivatives)
        return value;
    Expr *derivative = in_copy(each, slot->sums ? slot->sums : slot->derivatives);
    if (carrier)
        derivative =
            expr_op(OP_SEED, value->type, derivative, expr_convert(value->type, expr_var(carrier)), NULL);
    return expr_blend(value, derivative);
}

static void emit_body(Writer *writer)
{
    Builder *at = &writer->at;
    const Function *tangent = writer->rule->tangent;
    emit_copies(writer);
    if (tangent->result->kind != TYPE_VOID)
        writer->returned = emit_declare(at, var_new("returned", tangent->result))->var;
    if (has_real_result(tangent)) {
        add_result(writer, list_last(tangent->parameters));
        writer->result->derivatives = writer->returned;
    }
    if (writer->kind == KIND_BY_BASIS)
        emit_columns(writer);
    Var *carrier = writer->kind == KIND_DIRECT ? emit_let(at, "inputs", expr_zero(&type_double)) : NULL;
    emit_filling(writer, at, carrier);
    emit_tangent_call(writer, at);
    FOR_EACH_OF (Slot, output, outputs_of(writer)) {
        if (output->held->kind == TYPE_RECORD)
            emit_other_members(at, expr_dereference(expr_var(output->given)), expr_var(output->values));
        FOR_EACH_REAL (each, at, output)
            if (output->given)
                emit_assign(&each->at, in_argument(each), delivered(each, carrier));
            else
                writer->returned = emit_let(at, "result", delivered(each, carrier));
    }
    emit_ending(writer);
}

/* ---- The choice ---- */

static void report_extent(const Writer *writer, const Slot *slot, Diagnostics *diags)
{
    const Function *tangent = writer->rule->tangent;
    const char *reason = !writer->study             ? "has no source"
                         : writer->study->is_linear ? "passes its arrays on"
                                                    : "is not visibly linear in its derivatives";
    if (slot->value->is_optional) {
        diag_error(diags, writer->rule->span, "the tangent '%s' has a derivative for '%s', which is optional",
                   tangent->name, slot->value->name);
        diag_help(diags, "give the rule to a routine that takes it always");
        return;
    }
    if (!slot->held && writer->study && writer->rule->kind != RULE_OWN) {
        diag_error(diags, writer->rule->span, "cannot use '%s': it %s, and the size of '%s' is not known",
                   tangent->name,
                   writer->study->is_linear ? "resizes, copies or passes on a derivative" : reason,
                   slot->value->name);
        diag_help(diags, "take both by reference, and read and write their reals one at a time; or give the "
                         "rule to a function that takes numbers");
        return;
    }
    diag_error(diags, writer->rule->span, "the tangent '%s' %s, so the extent of '%s' must be declared",
               tangent->name, reason, slot->value->name);
    diag_help(diags, "%s as %s%s, with its length in place of n",
              writer->study ? "declare it there" : "define a tangent that calls this one, and declares it",
              slot->value->name, writer->is_in_c ? "[n]" : "(n)");
}

/* False after reporting errors. */
static bool choose_kind(Writer *writer, const Request *request, Diagnostics *diags)
{
    List *unmeasured = list_new();
    const Slot *culprit = NULL;
    bool has_complex = false;
    FOR_EACH (Slot, slot, writer->slots) {
        has_complex |= slot->derivative && holds_complex(slot);
        if (slot->derivative && !slot->count) {
            list_add(unmeasured, slot->pairing);
            culprit = culprit && !slot->value->is_optional ? culprit : slot;
        }
    }
    bool is_linear = writer->study && writer->study->is_linear;
    if (culprit &&
        !(is_linear && !culprit->value->is_optional && blend_in_place(writer->study, unmeasured))) {
        report_extent(writer, culprit, diags);
        return false;
    }
    is_linear = is_linear && (culprit || has_complex || !writer->study->has_constant_term);
    bool is_one_tangent = request->mode == MODE_TANGENT && !request->directions.stride;
    writer->kind = is_one_tangent && !culprit ? KIND_DIRECT : is_linear ? KIND_TRANSPOSED : KIND_BY_BASIS;
    if (writer->kind == KIND_BY_BASIS && writer->study &&
        list_length(writer->study->activity->analysis->messages)) {
        diag_error(diags, writer->rule->span, "the tangent '%s' calls MPI, and is not visibly linear",
                   writer->rule->tangent->name);
        diag_help(diags, "remove it, or move the calls of MPI to its caller");
        return false;
    }
    if (writer->kind != KIND_BY_BASIS || !has_complex)
        return true;
    diag_error(diags, writer->rule->span, "the tangent '%s' has complex arguments, and is not visibly linear",
               writer->rule->tangent->name);
    diag_help(diags, "give the rule to a routine that takes real and imaginary parts");
    return false;
}

Function *make_stand_in(Program *program, const OwnRule *rule, const Request *request, List *made,
                        Diagnostics *diags)
{
    static const char *const doings[] = {
        [KIND_DIRECT] = "is called as it stands",
        [KIND_TRANSPOSED] = "is visibly linear, so its own statements serve",
        [KIND_BY_BASIS] = "is not visibly linear, so it is called for each element of the inputs"};
    Function *stand_in = stand_in_new(program, rule->routine, rule->tangent, rule->span);
    Writer *writer = writer_new(rule, study_tangent(program, rule), stand_in);
    if (!choose_kind(writer, request, diags))
        return NULL;
    writer->callee = writer->kind == KIND_TRANSPOSED ? detach_copy(writer->study, made) : rule->tangent;
    emit_body(writer);
    explain(rule->span, "'%s' is the tangent of '%s', and %s", rule->tangent->name, rule->routine->name,
            doings[writer->kind]);
    list_add(made, stand_in);
    return stand_in;
}
