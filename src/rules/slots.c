#include "rules/slots.h"

#include "ir/arrays.h"
#include "ir/leaves.h"
#include "ir/runtime.h"

Function *stand_in_new(const Program *program, Function *routine, const Function *home, Span span)
{
    home = home->file ? home : routine;
    Function *stand_in = NEW(Function, arena_format("%s_rule", routine->name), routine->result, list_new(),
                             list_new(), span, .file = home->file, .is_private = true,
                             .module = home->file ? home->module : NULL, .stands_for = routine);
    FOR_EACH (SourceFile, file, program->files)
        if (!stand_in->file && (file->form == SOURCE_C) == !routine->interface)
            stand_in->file = file;
    return stand_in;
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
    if (!type_is_pointer(type) || !type_is_pointer(slot->given->type) || type->is_single ||
        slot->value->is_reference)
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
    return !object || study_writes(writer->study, position);
}

static bool points_to_reals(const Type *type)
{
    return type_is_data_pointer(type) && type_reaches(type, type_is_floating);
}

/* NULL unless a copy of the bits can be worked on. One that is copied back must not point into itself. */
static const Type *flat_structure(const Writer *writer, const Slot *slot)
{
    const Type *type = slot->value->type;
    const Type *held = type_unqualified(type_is_data_pointer(type) ? type->element : type);
    bool is_copied_back = is_writable(slot->value) && writer->rule->kind != RULE_ADJOINT;
    bool is_flat = slot->derivative && held->kind == TYPE_RECORD && is_single(writer, slot) &&
                   !type_has_union(held) &&
                   !type_contains(held, is_copied_back ? type_is_data_pointer : points_to_reals);
    return is_flat ? held : NULL;
}

static bool is_complex(const Type *type)
{
    return type->kind == TYPE_COMPLEX;
}

bool holds_complex(const Slot *slot)
{
    return type_reaches(slot->value->type, is_complex);
}

static void measure_slot(const Writer *writer, Slot *slot, const Var *original, Map *arguments)
{
    /* The address that a tangent returns must not lead into a copy. */
    if (slot->value->is_optional ||
        (slot->derivative && type_is_data_pointer(slot->value->type) &&
         type_is_data_pointer(writer->rule->tangent->result) && writer->rule->kind == RULE_GIVEN))
        return;
    slot->held = number_of(slot->value) ? number_of(slot->value) : flat_structure(writer, slot);
    if (!slot->held)
        return;
    bool is_row = type_is_pointer(slot->value->type) && slot->value->type->element->kind == TYPE_ARRAY;
    slot->is_single = is_single(writer, slot) && !(is_row && slot->value->is_reference);
    slot->count =
        is_row && slot->value->is_reference
            ? expr_integer(&type_offset, type_bytes(slot->value->type->element) / type_bytes(slot->held))
            : count_of(slot, original, arguments);
    slot->is_input =
        slot->value->intent != INTENT_OUT && !original->is_result && slot->pairing != writer->rule->result;
    slot->is_output =
        is_writable(original) && (may_be_written(writer, slot->value, slot->pairing->value) ||
                                  may_be_written(writer, slot->derivative, slot->pairing->derivative));
}

Writer *writer_new(const OwnRule *rule, const Study *study, Function *stand_in)
{
    Writer *writer = NEW(Writer, rule, study, .slots = list_new(), .at = {stand_in->body, rule->span},
                         .blocks = list_new(), .is_in_c = !rule->routine->interface);
    Map *arguments = map_new();
    List *originals = list_copy(rule->routine->parameters);
    FOR_EACH (Pairing, pairing, rule->pairings) {
        const Var *original = list_at(originals, pairing_index);
        const Var *value = list_at(rule->tangent->parameters, pairing->value);
        Var *given = NULL;
        if (original) {
            given = NEW(Var, value->name, original->type, VAR_PARAMETER, rule->span,
                        .is_optional = original->is_optional, .model = original->model);
            list_add(stand_in->parameters, given);
        } else {
            writer->gathered = emit_declare(&writer->at, var_new("gathered", stand_in->result))->var;
            original = given = emit_let(&writer->at, "result", expr_address(expr_var(writer->gathered)));
            list_add(originals, given);
        }
        Slot *slot = NEW(Slot, pairing, given, value, list_at(rule->tangent->parameters, pairing->derivative),
                         adapted(&writer->at, given, value));
        map_put(arguments, original, expr_var(given));
        map_put(arguments, value, slot->passed);
        list_add(writer->slots, slot);
    }
    FOR_EACH (Slot, slot, writer->slots)
        measure_slot(writer, slot, list_at(originals, slot_index), arguments);
    return writer;
}

Expr *at_least_one(const Expr *count)
{
    if (count->kind == EXPR_INTEGER)
        return expr_integer(&type_offset, MAX(count->integer, 1));
    return expr_select(expr_binary(OP_GT, expr_copy(count), expr_zero(count->type)),
                       expr_convert(&type_offset, expr_copy(count)), expr_integer(&type_offset, 1));
}

Var *emit_room(Writer *writer, const Slot *slot, const char *ending)
{
    const char *name = arena_format("%s_%s", slot->value->name, ending);
    const Type *number = slot->held;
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

void emit_copies(Writer *writer)
{
    FOR_EACH (Slot, slot, writer->slots)
        make_copies(writer, slot);
}

void add_result(Writer *writer, const Var *named)
{
    Slot *result = writer->result =
        NEW(Slot, .value = named, .held = writer->returned->type, .is_single = true);
    result->values = emit_room(writer, result, "value");
    emit_assign(&writer->at, expr_var(result->values), expr_zero(&type_int));
    result->sums = writer->kind == KIND_BY_BASIS ? emit_room(writer, result, "sum") : NULL;
}

List *outputs_of(const Writer *writer)
{
    List *outputs = list_new();
    FOR_EACH (Slot, slot, writer->slots)
        if (slot->is_output && slot->values)
            list_add(outputs, slot);
    if (writer->result)
        list_add(outputs, writer->result);
    return outputs;
}

/* ---- Elements ---- */

static void add_leaf(Builder *at, const Path *path, const Type *leaf, void *found)
{
    (void)leaf;
    list_add(found, NEW(Each, .at = *at, .path = path));
}

static List *leaves_of(Builder *at, const Type *type, bool (*test)(const Type *))
{
    List *found = list_new();
    emit_leaves(at, type, test, add_leaf, found);
    return found;
}

List *each_of(Builder *at, const Slot *slot)
{
    if (!slot->is_single) {
        Stmt *loop = emit_for(at, "i", expr_zero(&type_offset), expr_copy(slot->count));
        return list_of(NEW(Each, slot, inside(loop), loop->var));
    }
    List *found =
        leaves_of(at, slot->held, slot->held->kind == TYPE_RECORD ? type_is_floating : type_is_scalar);
    FOR_EACH (Each, each, found)
        each->slot = slot;
    return found;
}

Expr *in_copy(const Each *each, Var *copy)
{
    return each->index ? expr_element(expr_var(copy), expr_var(each->index))
                       : path_apply(each->path, expr_var(copy));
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

Expr *in_argument(const Each *each)
{
    return path_apply(each->path,
                      element_at(each->slot, each->index ? expr_var(each->index) : expr_zero(&type_offset)));
}

Builder if_varied(Each *each)
{
    Expr *argument = in_argument(each);
    return inside(emit_if(&each->at, expr_op(OP_IS_VARIED, argument->type, argument, NULL, NULL)));
}

void emit_term(Each *each, Expr *term)
{
    Var *sums = each->slot->sums;
    emit_assign(&each->at, in_copy(each, sums), expr_binary(OP_ADD, in_copy(each, sums), term));
}

void emit_zero_sums(Writer *writer)
{
    FOR_EACH_OF (Slot, output, outputs_of(writer))
        FOR_EACH_OF (Each, each, output->sums ? each_of(&writer->at, output) : NULL)
            emit_assign(&each->at, in_copy(each, output->sums), expr_zero(&type_int));
}

static bool is_other_member(const Type *type)
{
    return type_is_integral(type) || type_is_pointer(type);
}

void emit_other_members(Builder *at, const Expr *to, const Expr *from)
{
    FOR_EACH_OF (Each, each, leaves_of(at, to->type, is_other_member)) {
        Expr *target = path_apply(each->path, to);
        emit_assign(&each->at, target, from ? path_apply(each->path, from) : expr_zero(target->type));
    }
}

void emit_surroundings(Builder *at, const Slot *slot)
{
    if (slot->held->kind != TYPE_RECORD)
        return;
    const Expr *original = slot->is_input ? element_at(slot, NULL) : NULL;
    emit_other_members(at, expr_var(slot->values), original);
    emit_other_members(at, expr_var(slot->derivatives), original);
}

/* ---- The call ---- */

static Expr *passed_copy(const Slot *slot, Var *copy, const Var *parameter)
{
    if (!copy)
        return parameter == slot->value || parameter->type->kind != TYPE_POINTER ||
                       type_is_described(parameter->type)
                   ? expr_copy(slot->passed)
                   : expr_convert(parameter->type, type_is_pointer(slot->value->type)
                                                       ? expr_copy(slot->passed)
                                                       : expr_address(expr_var(slot->given)));
    if (!type_is_pointer(parameter->type))
        return expr_var(copy);
    Expr *start =
        expr_address(slot->is_single ? expr_var(copy) : expr_element(expr_var(copy), expr_zero(&type_int)));
    List *extents = list_new();
    for (int i = 0; i < parameter->type->rank; i++)
        list_add(extents, expr_bound(OP_EXTENT, expr_var(slot->given), i));
    return expr_convert(parameter->type, parameter->type->rank ? expr_view(start, extents) : start);
}

Stmt *emit_rule_call(const Writer *writer, Builder *at, Var *target)
{
    Stmt *call = emit_call(at, target ? expr_var(target) : NULL, writer->callee, NULL);
    FOR_EACH (Slot, slot, writer->slots) {
        list_add(call->arguments, passed_copy(slot, slot->values, slot->value));
        if (slot->derivative && slot->derivative != slot->value)
            list_add(call->arguments, passed_copy(slot, slot->derivatives, slot->derivative));
    }
    return call;
}

void emit_ending(Writer *writer)
{
    FOR_EACH (Var, block, writer->blocks)
        emit_call(&writer->at, NULL, runtime_function("free"), expr_var(block), NULL);
    if (writer->gathered || writer->returned)
        emit(&writer->at, STMT_RETURN)->value =
            expr_var(writer->gathered ? writer->gathered : writer->returned);
}
