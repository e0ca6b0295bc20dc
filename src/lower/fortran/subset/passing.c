/* Settles what each pointer variable is to Fortran: a scalar or an array, optional, contiguous, a target.
 *
 * Each property spreads from where it is seen, along assignments and from arguments to parameters or back. */
#include "ir/runtime.h"
#include "lower/fortran/subset/lowering.h"

#include "analysis/ruled.h"
#include "analysis/values.h"

typedef struct {
    Map *holds;    /* a set of Var */
    List *holders; /* the same in order */
    Map *implies;  /* Var to the List of those that have the property if it has */
} Property;

static Property property_new(void)
{
    return (Property){map_new(), list_new(), map_new()};
}

static void establish(const Property *property, const Var *var)
{
    if (!var || !map_add(property->holds, var))
        return;
    int next = list_length(property->holders);
    list_add(property->holders, var);
    for (; next < list_length(property->holders); next++)
        FOR_EACH (const Var, effect, map_get(property->implies, list_at(property->holders, next)))
            if (map_add(property->holds, effect))
                list_add(property->holders, effect);
}

static void imply(const Property *property, const Var *cause, const Var *effect)
{
    if (map_has(property->holds, cause))
        establish(property, effect);
    else if (effect)
        list_add(map_list(property->implies, cause), effect);
}

/* ---- Forms ---- */

struct Forms {
    const Lowering *lowering;
    const Function *function;
    const Expr *callee; /* of the statement at hand */
    Property array, nullable, strided, interior;
    Map *dereferenced;
    List *models; /* the functions whose address is taken */
    List *calls;  /* by name, that pass a procedure */
};

static Var *as_variable(const Expr *expr)
{
    return expr && expr->kind == EXPR_VAR && expr->var->kind != VAR_GLOBAL ? expr->var : NULL;
}

static void note_test(const Forms *forms, const Expr *tested)
{
    if (tested && type_is_pointer(tested->type) && is_dummy(expr_uncast(tested)) &&
        !map_has(forms->lowering->declared, forms->function))
        establish(&forms->nullable, expr_uncast(tested)->var);
}

static void note_use(Expr **slot, void *context)
{
    const Forms *forms = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_ELEMENT) {
        if (!type_is_pointer(expr->operands[0]->type))
            return;
        bool is_subscripted = !expr_is_number(expr->operands[1], 0) || expr->type->kind == TYPE_ARRAY ||
                              (!expr->is_dereference && !expr->operands[0]->type->is_single);
        if (is_subscripted)
            establish(&forms->array, as_variable(expr->operands[0]));
        else if (as_variable(expr->operands[0]))
            map_add(forms->dereferenced, expr->operands[0]->var);
    } else if (expr->kind == EXPR_FUNCTION) {
        if (expr != forms->callee && expr->function->interface)
            list_add_once(forms->models, expr->function);
    } else if (expr_is_op(expr, OP_VIEW)) {
        establish(&forms->array, as_variable(expr->operands[0]));
    } else if (expr_is_op(expr, OP_EQ) || expr_is_op(expr, OP_NE)) {
        for (int side = 0; side < 2; side++)
            note_test(forms, is_null(expr->operands[!side]) ? expr->operands[side] : NULL);
    } else if (expr->kind == EXPR_OP && (op_info(expr->op)->form == FORM_LOGICAL || expr->op == OP_SELECT)) {
        for (int i = 0; i < (expr->op == OP_SELECT ? 1 : expr->count); i++)
            note_test(forms, expr->operands[i]);
    }
}

/* What Fortran's own code passes for a dummy is never null, unless it says that it is optional. */
static void note_nullity(const Forms *forms, const Expr *value, const Var *to)
{
    bool is_trusted = to->kind == VAR_PARAMETER && !to->is_linear && !is_from_c(forms->function);
    while (expr_is_reshaping(value) ||
           (expr_is_op(value, OP_CONVERT) && type_is_pointer(value->operands[0]->type)))
        value = value->operands[0];
    if (expr_is_op(value, OP_SELECT)) {
        note_nullity(forms, value->operands[1], to);
        note_nullity(forms, value->operands[2], to);
    } else if (is_dummy(value) || (as_variable(value) && !is_trusted)) {
        imply(&forms->nullable, value->var, to);
    } else if (value->kind == EXPR_INTEGER || (expr_is_place(value) && !is_trusted)) {
        establish(&forms->nullable, to);
    }
}

static bool is_contiguous_if(const Forms *forms, const Expr *array, const Var *to)
{
    if (expr_is_op(array, OP_SECTION) && array->count > 1) {
        const Expr *first = array->operands[1];
        if (array->type->rank != 1 || !expr_is_op(first, OP_TRIPLET) ||
            !expr_is_number(first->operands[2], 1))
            return false;
    }
    if (array->type->is_contiguous || is_null(array))
        return true;
    if (expr_is_reshaping(array))
        return is_contiguous_if(forms, array->operands[0], to);
    if (is_dummy(array))
        imply(&forms->strided, array->var, to);
    return is_dummy(array);
}

static void note_flow(const Forms *forms, const Expr *value, const Var *to, bool is_settled)
{
    if (!to || !type_is_pointer(to->type) || !type_is_pointer(value->type))
        return;
    if (to->type->bounds)
        establish(&forms->array, to);
    if (!value->type->is_single)
        imply(&forms->array, to, as_variable(value));
    if (is_settled)
        return;
    note_nullity(forms, value, to);
    if (to->type->rank && !is_contiguous_if(forms, value, to))
        establish(&forms->strided, to);
    value = expr_uncast(value);
    const Expr *place = value->kind == EXPR_ADDRESS ? value->operands[0] : NULL;
    if (as_variable(value))
        imply(&forms->interior, value->var, to);
    else if (!is_null(value) &&
             !(place && place->kind == EXPR_ELEMENT && expr_is_number(place->operands[1], 0)))
        establish(&forms->interior, to);
}

static bool never_gives_null(const Stmt *call)
{
    return stmt_allocation(call).kind || stmt_calls(call, "adjoin_alloc") ||
           stmt_calls(call, "adjoin_alloc_zeroed") || stmt_calls(call, "adjoin_push_array") ||
           stmt_calls(call, "adjoin_push_zeros") || stmt_calls(call, "adjoin_pop_array") ||
           stmt_calls(call, "adjoin_block") || stmt_calls(call, "adjoin_stow") ||
           stmt_calls(call, "adjoin_unstow") || stmt_calls(call, "adjoin_zeros") ||
           stmt_calls(call, "adjoin_alloc_seeds");
}

static void note_statement(const Forms *forms, Stmt *stmt)
{
    stmt_walk_unshared(stmt, note_use, (void *)forms);
    if (stmt->kind == STMT_IF || stmt->kind == STMT_LOOP)
        note_test(forms, stmt->value);
    if (stmt->kind == STMT_ASSIGN)
        note_flow(forms, stmt->value, as_variable(stmt->target), false);
    if (stmt->kind != STMT_CALL)
        return;
    const Function *callee = stmt_callee(stmt);
    bool is_scratch = stmt_calls(stmt, "malloc") && !is_from_c(forms->function);
    if (stmt->target && type_is_pointer(stmt->target->type) && !never_gives_null(stmt) && !is_scratch) {
        establish(&forms->nullable, as_variable(stmt->target));
        if (!stmt_calls(stmt, "malloc") && !stmt_calls(stmt, "calloc") && !stmt_calls(stmt, "adjoin_calloc"))
            establish(&forms->interior, as_variable(stmt->target));
    }
    if (!callee || is_c_routine(callee))
        return;
    bool is_settled =
        !map_has(forms->lowering->printed, callee) || map_has(forms->lowering->declared, callee);
    FOR_EACH (const Expr, argument, stmt->arguments) {
        note_flow(forms, argument, list_at(callee->parameters, argument_index), is_settled);
        if (ruled_rank(callee, argument_index) == 1 && !argument->type->is_single)
            establish(&forms->array, as_variable(argument));
    }
}

static const Function *model_for(const Forms *forms, const Type *pointer)
{
    if (pointer->element->model)
        return pointer->element->model;
    FOR_EACH (const Function, model, forms->models)
        if (type_same(function_type(model), pointer->element))
            return model;
    return NULL;
}

static void apply_form(const Forms *forms, Var *var, bool is_addressed)
{
    if (!type_is_pointer(var->type))
        return;
    bool is_parameter = var->kind == VAR_PARAMETER;
    bool is_declared = is_parameter && map_has(forms->lowering->declared, forms->function);
    Type *type = arena_copy(var->type, sizeof *type);
    var->type = type;
    type->bounds = is_addressed ? NULL : type->bounds;
    if (!type_is_data_pointer(type)) {
        const Function *model = model_for(forms, type);
        var->model = model ? model : var->model;
    } else if (type->rank) {
        type->is_contiguous |= is_parameter && !type->is_polymorphic && !map_has(forms->strided.holds, var);
    } else if (!type->is_polymorphic && !is_declared && !is_addressed && !type_is_owner(type)) {
        bool is_array = map_has(forms->array.holds, var) || type->element->kind == TYPE_ARRAY;
        type->is_single = !is_array && !type->bounds;
        if (is_array && !type->bounds)
            make_flat(var);
    }
    if (!is_declared)
        var->is_optional |= (is_addressed || map_has(forms->nullable.holds, var)) &&
                            (!is_parameter || variable_form(var) != AS_ADDRESS);
}

/* What unknown callers may pass. */
static void note_parameter(const Forms *forms, const Var *parameter)
{
    const Function *function = forms->function;
    const Type *type = parameter->type;
    if (!type_is_data_pointer(type))
        return;
    if (parameter->is_optional)
        establish(&forms->nullable, parameter);
    if (is_c_pointer(type) && is_from_c(function))
        establish(&forms->interior, parameter);
    /* A head takes a contiguous copy of a strided array, which its loops then run through faster. */
    bool may_copy = has_new_signature(function) && !map_has(forms->lowering->addressed, function) &&
                    !parameter->is_optional;
    if (type->rank && !type->is_contiguous &&
        (parameter->is_target || parameter->may_overlap || type->is_polymorphic ||
         type->element->is_verbatim || (map_has(forms->lowering->declared, function) && !may_copy)))
        establish(&forms->strided, parameter);
    if (type->bounds || (!function->is_private && !type->is_single && type->element->kind != TYPE_RECORD &&
                         !map_has(forms->dereferenced, parameter)))
        establish(&forms->array, parameter);
}

/* An EXTERNAL dummy that is only passed on has no type, but the dummy that it goes to may. */
static bool type_passed_procedures(const List *calls)
{
    bool has_changed = false;
    FOR_EACH (const Stmt, stmt, calls)
        FOR_EACH (const Expr, argument, stmt->arguments) {
            Var *var = type_is_pointer(argument->type) ? as_variable(expr_uncast(argument)) : NULL;
            const Var *parameter = list_at(stmt_callee(stmt)->parameters, argument_index);
            if (!var || !parameter || type_is_data_pointer(var->type) || !type_is_pointer(parameter->type) ||
                type_is_data_pointer(parameter->type))
                continue;
            const Type *own = var->type->element;
            if (!own->model && own->element->kind == TYPE_VOID &&
                parameter->type->element->element->kind != TYPE_VOID) {
                var->type = parameter->type;
                has_changed = true;
            }
        }
    return has_changed;
}

Forms *forms_new(const Lowering *lowering)
{
    return NEW(Forms, lowering, NULL, NULL, property_new(), property_new(), property_new(), property_new(),
               map_new(), list_new(), list_new());
}

static bool passes_procedure(const Stmt *call)
{
    FOR_EACH (const Expr, argument, call->arguments)
        if (type_is_pointer(argument->type) && !type_is_data_pointer(expr_uncast(argument)->type))
            return true;
    return false;
}

void note_forms(Forms *forms, const Function *function)
{
    forms->function = function;
    FOR_EACH_STMT (stmt, function->body) {
        forms->callee = stmt_callee(stmt) ? stmt->value : NULL;
        note_statement(forms, stmt);
        if (forms->callee && passes_procedure(stmt))
            list_add(forms->calls, stmt);
    }
    FOR_EACH (const Var, parameter, function->parameters)
        note_parameter(forms, parameter);
}

Map *settle_forms(const Forms *forms)
{
    while (type_passed_procedures(forms->calls))
        continue;
    return forms->interior.holds;
}

void apply_forms(Forms *forms, const Function *function, Map *addressed)
{
    forms->function = function;
    FOR_EACH (Var, parameter, function->parameters)
        apply_form(forms, parameter, false);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->var)
            apply_form(forms, stmt->var, map_has(addressed, stmt->var));
    retype_variables(function);
}

/* ---- Targets and intents ---- */

struct Uses {
    Property kept, written;
    bool is_keeping;
};

static void note_address(Expr **slot, void *context)
{
    const Uses *uses = context;
    const Expr *expr = *slot;
    if (!expr_is_op(expr, OP_CONVERT) || !is_c_pointer(expr->type) ||
        !type_is_pointer(expr->operands[0]->type))
        return;
    Var *var = designated_variable(expr->operands[0]);
    if (var && (uses->is_keeping || var->kind == VAR_LOCAL))
        establish(&uses->kept, var);
}

static bool keeps_no_address(const Stmt *call)
{
    static const char *const routines[] = {"adjoin_apart",      "adjoin_note",
                                           "adjoin_touch",      "adjoin_mark",
                                           "adjoin_note_start", "adjoin_is_unset",
                                           "adjoin_push_bytes", "adjoin_pop_bytes",
                                           "adjoin_push_words", "adjoin_pop_words",
                                           "adjoin_is_new",     "adjoin_journal",
                                           "adjoin_match",      "adjoin_note_inputs",
                                           "adjoin_remember",   "memset",
                                           "memmove",           "memcpy"};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        if (stmt_calls(call, routines[i]))
            return true;
    return stmt_calls(call, "adjoin_push_runs") || stmt_calls(call, "adjoin_pop_runs") ||
           (stmt_callee(call) && stmt_callee(call)->is_rule_part && !stmt_calls(call, "adjoin_mpi_tangent"));
}

static void note_arguments(const Uses *uses, const Stmt *call)
{
    const Function *callee = called_model(call);
    FOR_EACH (const Expr, argument, call->arguments) {
        const Var *parameter = list_at(callee->parameters, argument_index);
        const Var *actual = type_is_data_pointer(argument->type) ? designated_variable(argument) : NULL;
        if (!actual || !parameter)
            continue;
        imply(&uses->kept, parameter, actual);
        imply(&uses->written, parameter, actual);
        if (parameter->is_target && actual->kind == VAR_LOCAL)
            establish(&uses->kept, actual);
        if (parameter->intent >= INTENT_OUT || (callee->is_library && type_is_pointer(parameter->type) &&
                                                !type_is_const(parameter->type->element)))
            establish(&uses->written, actual);
    }
}

static void note_effects(Uses *uses, Stmt *stmt)
{
    bool gives_pointer = stmt->value && type_is_data_pointer(stmt->value->type) &&
                         (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_RETURN);
    uses->is_keeping = gives_pointer || (stmt->kind == STMT_CALL && !keeps_no_address(stmt));
    stmt_walk_unshared(stmt, note_address, uses);
    if (gives_pointer)
        establish(&uses->kept, designated_variable(stmt->value));
    if (stmt->target && stmt->target->kind != EXPR_VAR)
        establish(&uses->written, designated_variable(expr_address(stmt->target)));
    if (stmt->kind == STMT_CALL)
        note_arguments(uses, stmt);
}

static void settle_intent(const Uses *uses, const Function *function, Var *parameter, bool is_declared)
{
    bool is_copy = !type_is_pointer(parameter->type) || variable_form(parameter) == AS_ADDRESS;
    bool may_change =
        map_has(uses->written.holds, parameter) || (function->origin && map_has(uses->kept.holds, parameter));
    if (!is_declared)
        parameter->intent = is_copy ? INTENT_IN : INTENT_UNSTATED;
    else if (has_new_signature(function) && !is_copy &&
             (parameter->intent == INTENT_OUT || (parameter->intent == INTENT_IN && may_change)))
        parameter->intent = parameter->is_value ? INTENT_UNSTATED : INTENT_INOUT;
}

Uses *uses_new(void)
{
    return NEW(Uses, property_new(), property_new());
}

void note_uses(Uses *uses, const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        note_effects(uses, stmt);
}

void settle_targets(const Lowering *lowering, const Uses *uses)
{
    FOR_EACH (const Function, function, lowering->functions) {
        bool is_declared = map_has(lowering->declared, function);
        FOR_EACH (Var, parameter, function->parameters) {
            parameter->is_target |= !is_declared && map_has(uses->kept.holds, parameter);
            settle_intent(uses, function, parameter, is_declared);
        }
    }
    FOR_EACH (Var, var, uses->kept.holders)
        var->is_target |= var->kind == VAR_LOCAL;
}
