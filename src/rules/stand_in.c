/* Writes the stand-in for a routine that has a tangent of the user's: see own.h. */
#include "base/explanations.h"
#include "ir/arrays.h"
#include "ir/runtime.h"
#include "rules/own.h"

typedef enum { KIND_DIRECT, KIND_TRANSPOSED, KIND_BY_BASIS } Kind;

/* One parameter of the routine. */
typedef struct {
    const Pairing *pairing;
    Var *given;                    /* the stand-in's */
    const Var *value, *derivative; /* the tangent's; the second may be NULL */
    Expr *passed;                  /* `given`, in the form that `value` takes */
    bool is_single, is_input, is_output;
    Expr *count; /* of its numbers; NULL if that is not known */
    /* The tangent works on these copies. They are NULL if it is given the argument itself. */
    Var *values, *derivatives;
    Var *sums; /* of the columns, by basis */
} Slot;

typedef struct {
    const OwnRule *rule;
    const Study *study;
    Kind kind;
    Function *callee;
    List *slots;
    Slot *result;  /* with no parameter; NULL unless the result is a real */
    Var *returned; /* what the tangent returns; may be NULL */
    Builder at;
    List *blocks; /* to be freed */
    bool is_in_c;
} Writer;

static Expr *blend(Expr *value, Expr *derivative)
{
    return expr_op(OP_BLEND, value->type, value, derivative, NULL);
}

/* ---- Slots ---- */

static Expr *adapted(Builder *at, Var *given, const Var *wanted)
{
    bool is_address = type_is_data_pointer(given->type);
    if (is_address == type_is_data_pointer(wanted->type))
        return type_is_scalar(wanted->type) ? expr_convert(wanted->type, expr_var(given)) : expr_var(given);
    return is_address ? expr_dereference(expr_var(given))
                      : expr_address(expr_var(emit_let(at, given->name, expr_var(given))));
}

/* NULL unless every extent is declared. */
static Expr *declared_count(const Var *parameter, Map *arguments)
{
    if (!parameter || !list_length(parameter->shape))
        return NULL;
    Expr *count =
        expr_integer(&type_offset, type_bytes(parameter->type->element) / type_bytes(number_of(parameter)));
    FOR_EACH (Expr, extent, parameter->shape) {
        if (expr_is_number(extent, LENGTH_UNKNOWN))
            return NULL;
        Expr *own = expr_copy(extent);
        expr_substitute(&own, arguments);
        count = expr_binary(OP_MUL, count, expr_convert(&type_offset, own));
    }
    return count;
}

/* In C, a pointer that is only ever used as `*p` leads to one number. */
static bool is_single(const Writer *writer, const Slot *slot)
{
    const Type *type = slot->value->type;
    if (!type_is_pointer(type) || !type_is_pointer(slot->given->type) || type->is_single)
        return true;
    const Object *value = studied_object(writer->study, slot->pairing->value);
    const Object *derivative =
        slot->derivative ? studied_object(writer->study, slot->pairing->derivative) : value;
    return writer->is_in_c && !slot->value->shape && type->element->kind != TYPE_ARRAY && value &&
           derivative && list_length(derivative->whole->children) && !derivative->is_subscripted &&
           (!value->is_subscripted || value->is_exposed);
}

static Expr *count_of(const Slot *slot, const Var *original, Map *arguments)
{
    Expr *count = expr_integer(&type_offset, 1);
    for (int i = 0; i < slot->given->type->rank; i++)
        count = expr_binary(OP_MUL, count, expr_bound(OP_EXTENT, expr_var(slot->given), i));
    if (slot->is_single || slot->given->type->rank)
        return count;
    const Var *declarations[] = {slot->value, slot->derivative, original};
    count = NULL;
    for (size_t i = 0; !count && i < G_N_ELEMENTS(declarations); i++)
        count = declared_count(declarations[i], arguments);
    return count;
}

static bool is_writable(const Var *parameter)
{
    return parameter && type_is_data_pointer(parameter->type) &&
           !type_is_const(type_innermost(parameter->type->element));
}

static bool may_be_written(const Writer *writer, const Var *parameter, int position)
{
    if (!is_writable(parameter))
        return false;
    const Object *object = studied_object(writer->study, position);
    FOR_EACH (Cell, cell, object ? object->whole->children : NULL)
        if (cell->is_written)
            return true;
    return !object;
}

static void measure_slot(const Writer *writer, Slot *slot, const Var *original, Map *arguments)
{
    if (!number_of(slot->value) || slot->value->is_optional)
        return;
    slot->is_single = is_single(writer, slot);
    slot->count = count_of(slot, original, arguments);
    slot->is_input = slot->value->intent != INTENT_OUT && !original->is_result;
    slot->is_output =
        is_writable(original) && (may_be_written(writer, slot->value, slot->pairing->value) ||
                                  may_be_written(writer, slot->derivative, slot->pairing->derivative));
}

static void make_slots(Writer *writer, Function *stand_in)
{
    const OwnRule *rule = writer->rule;
    Map *arguments = map_new();
    FOR_EACH (Pairing, pairing, rule->pairings) {
        const Var *original = list_at(rule->routine->parameters, pairing_index);
        const Var *value = list_at(rule->tangent->parameters, pairing->value);
        Var *given = NEW(Var, value->name, original->type, VAR_PARAMETER, rule->span,
                         .is_optional = original->is_optional, .model = original->model);
        Slot *slot = NEW(Slot, pairing, given, value, list_at(rule->tangent->parameters, pairing->derivative),
                         adapted(&writer->at, given, value));
        map_put(arguments, original, expr_var(given));
        map_put(arguments, value, slot->passed);
        list_add(stand_in->parameters, given);
        list_add(writer->slots, slot);
    }
    FOR_EACH (Slot, slot, writer->slots)
        measure_slot(writer, slot, list_at(rule->routine->parameters, slot_index), arguments);
}

Expr *at_least_one(const Expr *count)
{
    if (count->kind == EXPR_INTEGER)
        return expr_integer(&type_offset, MAX(count->integer, 1));
    return expr_select(expr_binary(OP_GT, expr_copy(count), expr_zero(count->type)),
                       expr_convert(&type_offset, expr_copy(count)), expr_integer(&type_offset, 1));
}

static Var *emit_room(Writer *writer, const Slot *slot, const char *ending)
{
    const char *name = arena_format("%s_%s", slot->value->name, ending);
    const Type *number = number_of(slot->value);
    if (slot->is_single)
        return emit_declare(&writer->at, var_new(name, number))->var;
    Expr *length = at_least_one(slot->count);
    if (!writer->is_in_c) {
        Stmt *declaration = emit_declare(&writer->at, var_new(name, type_array(number, LENGTH_UNKNOWN)));
        declaration->value = length;
        return declaration->var;
    }
    Var *block = emit_runtime_let(&writer->at, name, type_pointer(number), "malloc",
                                  expr_binary(OP_MUL, length, expr_sizeof(number)), NULL, NULL);
    Builder failed = inside(emit_if(&writer->at, expr_not(expr_var(block))));
    emit_failure(&failed, "out of memory for the arguments of this tangent");
    list_add(writer->blocks, block);
    return block;
}

static void make_copies(Writer *writer, Slot *slot)
{
    /* An output without a derivative must start the same for each vector of the basis. */
    if (!slot->count || !(slot->derivative || (slot->is_output && writer->kind == KIND_BY_BASIS)))
        return;
    slot->count = emit_snapshot(&writer->at, arena_format("%s_count", slot->value->name), slot->count);
    slot->values = emit_room(writer, slot, "value");
    slot->derivatives = slot->derivative ? emit_room(writer, slot, "slope") : NULL;
    if (slot->derivative && slot->is_output && writer->kind == KIND_BY_BASIS)
        slot->sums = emit_room(writer, slot, "sum");
}

/* ---- Elements ---- */

/* Where the code for each element of a slot goes. */
typedef struct {
    const Slot *slot;
    Builder at;
    Var *index; /* NULL for a single number */
} Each;

static Each each_of(Builder *at, const Slot *slot)
{
    if (slot->is_single)
        return (Each){slot, *at};
    Stmt *loop = emit_for(at, "i", expr_zero(&type_offset), expr_copy(slot->count));
    return (Each){slot, inside(loop), loop->var};
}

static Expr *in_copy(const Each *each, Var *copy)
{
    return each->index ? expr_element(expr_var(copy), expr_var(each->index)) : expr_var(copy);
}

static Expr *element_at(const Slot *slot, Expr *index)
{
    Expr *given = expr_var(slot->given);
    if (slot->is_single)
        return type_is_pointer(given->type) ? expr_dereference(given) : given;
    if (!given->type->rank)
        return expr_element(expr_convert(type_pointer(type_innermost(given->type->element)), given), index);
    List *subscripts = list_new();
    for (int i = 0; i < given->type->rank; i++) {
        Expr *extent = expr_bound(OP_EXTENT, expr_copy(given), i);
        Expr *within = i + 1 < given->type->rank ? expr_binary(OP_REM, expr_copy(index), expr_copy(extent))
                                                 : expr_copy(index);
        list_add(subscripts, expr_binary(OP_ADD, expr_bound(OP_LOWER, expr_copy(given), i), within));
        index = expr_binary(OP_DIV, index, extent);
    }
    return expr_subscripted(given, subscripts);
}

static Expr *in_argument(const Each *each)
{
    return element_at(each->slot, each->index ? expr_var(each->index) : expr_zero(&type_offset));
}

/* ---- The call ---- */

/* `carrier` takes in every input, for the outputs of a direct call to depend on. */
static void emit_filling(const Writer *writer, Builder *at, Var *carrier)
{
    FOR_EACH (Slot, slot, writer->slots) {
        if (!slot->values)
            continue;
        Each each = each_of(at, slot);
        Expr *zero = expr_zero(number_of(slot->value));
        Expr *value = slot->is_input ? in_argument(&each) : expr_copy(zero);
        Expr *derivative = zero;
        if (slot->is_input && writer->kind == KIND_TRANSPOSED) {
            derivative = blend(zero, expr_copy(value));
            value = blend(value, expr_copy(zero));
        } else if (slot->is_input && carrier) {
            emit_assign(&each.at, expr_var(carrier),
                        expr_binary(OP_ADD, expr_var(carrier), expr_copy(value)));
            derivative = expr_op(OP_TANGENT, value->type, expr_copy(value), NULL, NULL);
        }
        emit_assign(&each.at, in_copy(&each, slot->values), value);
        if (slot->derivatives)
            emit_assign(&each.at, in_copy(&each, slot->derivatives), derivative);
    }
}

static Expr *passed_copy(const Slot *slot, Var *copy, const Var *parameter)
{
    if (!copy)
        return expr_copy(slot->passed);
    if (!type_is_pointer(parameter->type))
        return expr_var(copy);
    Expr *start =
        expr_address(slot->is_single ? expr_var(copy) : expr_element(expr_var(copy), expr_zero(&type_int)));
    List *extents = list_new();
    for (int i = 0; i < parameter->type->rank; i++)
        list_add(extents, expr_bound(OP_EXTENT, expr_var(slot->given), i));
    return expr_convert(parameter->type, parameter->type->rank ? expr_view(start, extents) : start);
}

static void emit_tangent_call(const Writer *writer, Builder *at)
{
    Stmt *call = emit_call(at, writer->returned ? expr_var(writer->returned) : NULL, writer->callee, NULL);
    call->is_frozen = call->thaws = writer->kind != KIND_TRANSPOSED;
    FOR_EACH (Slot, slot, writer->slots) {
        list_add(call->arguments, passed_copy(slot, slot->values, slot->value));
        if (slot->derivative)
            list_add(call->arguments, passed_copy(slot, slot->derivatives, slot->derivative));
    }
    if (writer->result)
        list_add(call->arguments, expr_address(expr_var(writer->result->values)));
}

static List *outputs_of(const Writer *writer)
{
    List *outputs = list_new();
    FOR_EACH (Slot, slot, writer->slots)
        if (slot->is_output && slot->values)
            list_add(outputs, slot);
    if (writer->result)
        list_add(outputs, writer->result);
    return outputs;
}

/* Each sum has the derivative of its output. Its value means nothing. */
static void emit_columns(Writer *writer)
{
    const List *outputs = outputs_of(writer);
    FOR_EACH (Slot, output, outputs)
        if (output->sums) {
            Each each = each_of(&writer->at, output);
            emit_assign(&each.at, in_copy(&each, output->sums), expr_zero(&type_int));
        }
    FOR_EACH (Slot, input, writer->slots) {
        if (!input->derivative || !input->is_input)
            continue;
        Expr *first = element_at(input, expr_zero(&type_offset));
        Builder varied = inside(emit_if(&writer->at, expr_op(OP_IS_VARIED, first->type, first, NULL, NULL)));
        Each column = each_of(&varied, input);
        emit_filling(writer, &column.at, NULL);
        emit_assign(&column.at, in_copy(&column, input->derivatives), expr_integer(&type_int, 1));
        emit_tangent_call(writer, &column.at);
        FOR_EACH (Slot, output, outputs) {
            if (!output->sums)
                continue;
            Each each = each_of(&column.at, output);
            Expr *term = expr_binary(OP_MUL, in_copy(&each, output->derivatives), in_argument(&column));
            emit_assign(&each.at, in_copy(&each, output->sums),
                        expr_binary(OP_ADD, in_copy(&each, output->sums), term));
        }
    }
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
    return blend(value, derivative);
}

static void make_result(Writer *writer)
{
    const Function *tangent = writer->rule->tangent;
    if (tangent->result->kind != TYPE_VOID)
        writer->returned = emit_declare(&writer->at, var_new("returned", tangent->result))->var;
    if (!has_real_result(writer->rule->routine))
        return;
    Slot *result = writer->result = NEW(Slot, .value = list_last(tangent->parameters), .is_single = true,
                                        .derivatives = writer->returned);
    result->values = emit_room(writer, result, "value");
    emit_assign(&writer->at, expr_var(result->values), expr_zero(&type_int));
    result->sums = writer->kind == KIND_BY_BASIS ? emit_room(writer, result, "sum") : NULL;
}

static void emit_body(Writer *writer)
{
    Builder *at = &writer->at;
    FOR_EACH (Slot, slot, writer->slots)
        make_copies(writer, slot);
    make_result(writer);
    if (writer->kind == KIND_BY_BASIS)
        emit_columns(writer);
    Var *carrier = writer->kind == KIND_DIRECT ? emit_let(at, "inputs", expr_zero(&type_double)) : NULL;
    emit_filling(writer, at, carrier);
    emit_tangent_call(writer, at);
    const List *outputs = outputs_of(writer);
    FOR_EACH (Slot, output, outputs) {
        Each each = each_of(at, output);
        if (output->given)
            emit_assign(&each.at, in_argument(&each), delivered(&each, carrier));
        else
            writer->returned = emit_let(at, "result", delivered(&each, carrier));
    }
    FOR_EACH (Var, block, writer->blocks)
        emit_call(at, NULL, runtime_function("free"), expr_var(block), NULL);
    if (writer->returned)
        emit(at, STMT_RETURN)->value = expr_var(writer->returned);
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
        has_complex |= slot->derivative && number_of(slot->value)->kind == TYPE_COMPLEX;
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
    const Function *home = rule->tangent->file ? rule->tangent : rule->routine;
    Function *stand_in = NEW(Function, arena_format("%s_rule", rule->routine->name), rule->routine->result,
                             list_new(), list_new(), rule->span, .file = home->file, .is_private = true,
                             .module = home->file ? home->module : NULL, .stands_for = rule->routine);
    FOR_EACH (SourceFile, file, program->files)
        if (!stand_in->file && (file->form == SOURCE_C) == !rule->routine->interface)
            stand_in->file = file;
    Writer writer = {rule,
                     study_tangent(program, rule),
                     .slots = list_new(),
                     .at = {stand_in->body, rule->span},
                     .blocks = list_new(),
                     .is_in_c = !rule->routine->interface};
    make_slots(&writer, stand_in);
    if (!choose_kind(&writer, request, diags))
        return NULL;
    writer.callee = writer.kind == KIND_TRANSPOSED ? detach_copy(writer.study) : rule->tangent;
    emit_body(&writer);
    explain(rule->span, "'%s' is the tangent of '%s', and %s", rule->tangent->name, rule->routine->name,
            doings[writer.kind]);
    list_add(made, stand_in);
    if (writer.callee != rule->tangent)
        list_add(made, writer.callee);
    return stand_in;
}
