/* The stand-in for a routine that has an adjoint of the user's. That is called once for each real that the
 * routine writes, with a seed of 1, and gives a row of the Jacobian:
 *
 *     y = f(a, b)      f_pullback(a, b, 1, &da, &db);  y = blend(f(a, b), da * a + db * b);
 *
 * Where the outputs can't be counted, or the adjoint may not be linear in its seeds, the routine becomes a
 * black box instead, whose adjoint is called in the backward sweep. That serves only one first derivative.
 */
#include "base/explanations.h"
#include "rules/boxes/boxes.h"
#include "rules/slots.h"

static void report_slot(const OwnRule *rule, const Slot *slot, Diagnostics *diags)
{
    if (holds_complex(slot))
        diag_error(diags, rule->span, "cannot use '%s': '%s' is complex", rule->tangent->name,
                   slot->value->name);
    else
        diag_error(
            diags, rule->span,
            "cannot use '%s': the size of '%s' is not known, and it does more than add to that adjoint",
            rule->tangent->name, slot->value->name);
    diag_help(diags, "write a pushforward, which serves every mode%s",
              number_of(slot->value) && !holds_complex(slot)
                  ? arena_format("; or declare the function with %s[N], if N is constant", slot->value->name)
                  : "");
}

/* Gives the Pairings that are not copied; NULL after reporting errors. */
static List *settle_slots(const Writer *writer, Diagnostics *diags)
{
    List *in_place = list_new();
    FOR_EACH (Slot, slot, writer->slots) {
        bool is_result = slot->pairing == writer->rule->result;
        bool accumulates = slot->derivative && !is_result && only_accumulates(writer->study, slot->pairing);
        if (slot->derivative && (holds_complex(slot) || !(slot->count || accumulates))) {
            report_slot(writer->rule, slot, diags);
            return NULL;
        }
        slot->is_output = slot->derivative && type_is_data_pointer(slot->value->type) && !accumulates &&
                          !type_is_const(type_innermost(slot->value->type->element));
        if (accumulates && !slot->is_single)
            slot->count = NULL;
        if (slot->derivative && !slot->count)
            list_add(in_place, slot->pairing);
    }
    return in_place;
}

static void emit_filling(const Writer *writer, Builder *at)
{
    FOR_EACH (Slot, slot, writer->slots) {
        if (!slot->values)
            continue;
        emit_surroundings(at, slot);
        FOR_EACH_REAL (each, at, slot) {
            emit_assign(&each->at, in_copy(each, slot->values),
                        slot->is_input ? in_argument(each) : expr_zero(&type_int));
            emit_assign(&each->at, in_copy(each, slot->derivatives), expr_zero(&type_int));
        }
    }
}

static void emit_row(const Writer *writer, Each *row)
{
    Builder *at = &row->at;
    emit_filling(writer, at);
    emit_assign(at, in_copy(row, row->slot->derivatives), expr_integer(&type_int, 1));
    bool has_sum = writer->callee != writer->rule->tangent;
    Var *sum = has_sum ? emit_let(at, "sum", expr_zero(&type_double)) : NULL;
    Stmt *call = emit_rule_call(writer, at, NULL);
    call->is_frozen = call->thaws = !has_sum;
    if (has_sum) {
        list_add(call->arguments, expr_address(expr_var(sum)));
        emit_term(row, expr_var(sum));
    }
    FOR_EACH (Slot, input, writer->slots)
        FOR_EACH_OF (Each, each, input->values && input->is_input ? each_of(at, input) : NULL) {
            Expr *partial = in_copy(each, input->derivatives);
            emit_term(&(Each){row->slot, each->at, row->index, row->path},
                      expr_binary(OP_MUL, expr_blend(partial, expr_zero(partial->type)), in_argument(each)));
        }
}

static void emit_values(Writer *writer, Function *primal)
{
    if (!writer->gathered && primal->result->kind != TYPE_VOID)
        writer->returned = emit_declare(&writer->at, var_new("returned", primal->result))->var;
    Var *target = writer->gathered ? emit_declare(&writer->at, var_new("value", primal->result))->var
                                   : writer->returned;
    Stmt *call = emit_call(&writer->at, target ? expr_var(target) : NULL, primal, NULL);
    call->is_frozen = call->thaws = primal == writer->rule->routine;
    FOR_EACH (Var, parameter, primal->parameters)
        list_add(call->arguments, expr_var(((Slot *)list_at(writer->slots, parameter_index))->given));
    if (writer->gathered)
        emit_assign(&writer->at, expr_var(writer->gathered), expr_var(target));
}

/* ---- As a black box ---- */

static bool can_be_box(const OwnRule *rule, const Request *request)
{
    const Type *result = rule->routine->result;
    return request->mode == MODE_REVERSE && !request->directions.stride && !request->hessian &&
           !request->is_differentiated_again &&
           (result->kind == TYPE_REAL ||
            (!rule->result && (result->kind == TYPE_VOID || type_is_integral(result))));
}

/* A box's adjoint takes the seed of a real result by value, and nothing else for it. */
static Function *box_adjoint(const OwnRule *rule, SourceFile *file)
{
    if (!rule->result)
        return rule->tangent;
    Function *adjoint = NEW(Function, rule->tangent->name, &type_void, list_new(), list_new(), rule->span,
                            .file = file, .is_private = true);
    Builder at = {adjoint->body, rule->span};
    Stmt *call = emit_call(&at, NULL, rule->tangent, NULL);
    Var *seed = NEW(Var, "seed", rule->routine->result, VAR_PARAMETER);
    FOR_EACH (Var, original, rule->tangent->parameters) {
        bool is_own = original_index < rule->result->value;
        if (is_own)
            list_add(adjoint->parameters, NEW(Var, original->name, original->type, VAR_PARAMETER));
        list_add(call->arguments,
                 is_own ? expr_var(list_last(adjoint->parameters)) : expr_address(expr_var(seed)));
    }
    list_add(adjoint->parameters, seed);
    return adjoint;
}

static Function *make_box(Program *program, const Writer *rows, const Request *request)
{
    const OwnRule *rule = rows->rule;
    Function *routine = rule->routine;
    Function *stand_in = stand_in_new(program, rule->routine, rule->tangent, rule->span);
    Builder at = {stand_in->body, rule->span};
    List *arguments = list_new();
    FOR_EACH (Var, original, routine->parameters) {
        const Slot *slot = list_at(rows->slots, original_index);
        bool is_lone = slot->is_single && type_is_data_pointer(original->type);
        list_add(stand_in->parameters,
                 NEW(Var, original->name,
                     is_lone ? type_described(original->type->element, 0, false) : original->type,
                     VAR_PARAMETER, rule->span));
        list_add(arguments, expr_var(list_last(stand_in->parameters)));
    }
    Var *result = routine->result->kind == TYPE_VOID
                      ? NULL
                      : emit_declare(&at, var_new("result", routine->result))->var;
    emit_call(&at, result ? expr_var(result) : NULL, routine, NULL)->arguments = arguments;
    if (result)
        emit(&at, STMT_RETURN)->value = expr_var(result);
    attach_adjoint(program, stand_in, rule->routine, box_adjoint(rule, stand_in->file), request);
    explain(rule->span, "'%s' is the adjoint of '%s', and is called in the backward sweep",
            rule->tangent->name, routine->name);
    return stand_in;
}

Function *make_rows(Program *program, const OwnRule *rule, Function *primal, const Request *request,
                    List *made, Diagnostics *diags)
{
    Function *stand_in = stand_in_new(program, rule->routine, rule->tangent, rule->span);
    const Study *study = study_tangent(program, rule);
    Writer *writer = writer_new(rule, study, stand_in);
    const List *in_place = settle_slots(writer, can_be_box(rule, request) ? diagnostics_new() : diags);
    bool is_linear = study->is_linear && !study->has_constant_term;
    if (can_be_box(rule, request) && (!in_place || !(is_linear || list_length(in_place))))
        return make_box(program, writer, request);
    if (!in_place)
        return NULL;
    if (list_length(in_place))
        sum_in_place(writer->study, in_place);
    writer->callee = list_length(in_place) ? detach_copy(writer->study, made) : rule->tangent;
    writer->kind = KIND_BY_BASIS;
    emit_copies(writer);
    emit_zero_sums(writer);
    const List *outputs = outputs_of(writer);
    FOR_EACH (Slot, output, outputs)
        FOR_EACH_REAL (row, &writer->at, output)
            emit_row(writer, row);
    emit_values(writer, primal);
    FOR_EACH (Slot, output, outputs)
        FOR_EACH_REAL (each, &writer->at, output)
            emit_assign(&each->at, in_argument(each),
                        expr_blend(in_argument(each), in_copy(each, output->sums)));
    emit_ending(writer);
    explain(rule->span, "'%s' is the adjoint of '%s', and is called for each element of the outputs",
            rule->tangent->name, rule->routine->name);
    list_add(made, stand_in);
    return stand_in;
}
