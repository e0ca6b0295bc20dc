/* Writes the routine that checks one head. It walks through each argument and global three times, by its
 * type: to provide derivatives, to start them, and to conclude. The weights go to all that is listed, active
 * or not, so that both modes give a variable the same ones. */
#include "analysis/state.h"
#include "context/context.h"
#include "diff/cursor.h"
#include "diff/provision.h"
#include "ir/allocation.h"
#include "ir/arrays.h"
#include "ir/runtime.h"

/* Tapenade's. */
static const double step = 1e-8, seed = 0.87;

typedef enum { STAGE_PROVIDE, STAGE_START, STAGE_CONCLUDE } Stage;

/* A port, as the harness has it. */
typedef struct {
    const Port *port;
    Var *primal;
    Var *shadow; /* NULL if it has none */
} Operand;

typedef struct {
    const Signature *signature;
    Shadows *shadows;
    Map *lone;
    Diagnostics *diags;
    Function *function;
    Builder at;
    List *operands;
    Map *routines; /* the kit's, by name */
    /* Of the walk at hand. */
    Stage stage;
    const Operand *operand;
    List *records; /* that it is inside */
} Harness;

static bool is_tangent(const Harness *harness)
{
    return harness->signature->mode == MODE_TANGENT;
}

static void refuse(const Harness *harness, const char *what, const char *remedy)
{
    const Function *origin = harness->function->origin;
    diag_error(harness->diags, origin->span, "-context cannot check '%s': %s", origin->name, what);
    diag_help(harness->diags, "%s, or leave out -context and call the derivative from your own driver",
              remedy);
}

/* The arguments end with NULL, and give the routine its prototype. */
static void call_kit(const Harness *harness, Builder *at, const char *action, Expr *a, Expr *b, Expr *c)
{
    const char *name = arena_format("adContext%s_%s", is_tangent(harness) ? "Tgt" : "Adj", action);
    if (!map_has(harness->routines, name)) {
        Function *routine = NEW(Function, name, &type_void, list_new());
        for (Expr **argument = (Expr *[]){a, b, c, NULL}; *argument; argument++)
            list_add(routine->parameters, NEW(Var, "argument", (*argument)->type, VAR_PARAMETER));
        map_put(harness->routines, name, routine);
    }
    emit_call(at, NULL, map_get(harness->routines, name), a, b, c, NULL);
}

static const List *listed_now(const Harness *harness)
{
    const Port *port = harness->operand->port;
    bool wants_inputs = (harness->stage == STAGE_START) == is_tangent(harness);
    return harness->stage == STAGE_PROVIDE ? NULL : wants_inputs ? port->independent : port->dependent;
}

Expr *assignable_place(Expr *place)
{
    return type_is_const(place->type) ? expr_dereference(expr_convert(
                                            type_pointer(type_unqualified(place->type)), expr_address(place)))
                                      : place;
}

/* The kit has routines for three types, and any other number goes by way of the nearest. */
static void weigh_number(const Harness *harness, Cursor cursor, const char *path)
{
    const Type *own = type_unqualified(cursor.primal->type);
    bool is_complex = own->kind == TYPE_COMPLEX, is_single = !is_complex && own->bytes == type_float.bytes;
    const Type *type = is_complex ? type_complex(&type_double) : is_single ? &type_float : &type_double;
    const char *kind = is_complex ? "Complex16" : is_single ? "Real4" : "Real8";
    Expr *name = expr_string(arena_format("%s%s", harness->operand->port->name, path));
    Expr *value = is_tangent(harness) ? expr_convert(type, expr_copy(cursor.primal)) : expr_zero(type);
    if (harness->stage == STAGE_CONCLUDE) {
        call_kit(harness, &cursor.at, arena_format("conclude%s", kind), name, value,
                 cursor.shadow ? expr_convert(type, cursor.shadow) : expr_zero(type));
        return;
    }
    Var *moved = emit_let(&cursor.at, "moved", expr_copy(value));
    Var *weight = emit_let(&cursor.at, "weight", expr_zero(type));
    call_kit(harness, &cursor.at, arena_format("init%s", kind), name, expr_address(expr_var(moved)),
             expr_address(expr_var(weight)));
    if (cursor.shadow)
        emit_assign(&cursor.at, cursor.shadow, expr_var(weight));
    if (!is_tangent(harness))
        return;
    /* An input may be a constant, which only the first phase must be able to write. */
    Builder differs = inside(emit_if(&cursor.at, expr_binary(OP_NE, expr_var(moved), value)));
    emit_assign(&differs, assignable_place(cursor.primal), expr_var(moved));
}

static void walk(Harness *harness, Cursor cursor, const char *path);

static void walk_record(Harness *harness, Cursor cursor, const char *path)
{
    const Record *record = cursor.primal->type->record;
    if (record->is_union || list_has(harness->records, record)) {
        if (cursor.shadow)
            refuse(
                harness,
                arena_format("'%s%s' is a union or a linked structure", harness->operand->port->name, path),
                "pass plain arrays");
        return;
    }
    list_add(harness->records, record);
    FOR_EACH (Field, field, record->fields) {
        const Field *twin = cursor.shadow ? shadow_field(harness->shadows, field) : NULL;
        walk(harness,
             (Cursor){cursor.shadows, cursor.at, expr_field(expr_copy(cursor.primal), field),
                      twin ? expr_field(expr_copy(cursor.shadow), twin) : NULL},
             field->name && !field->is_parent ? arena_format("%s.%s", path, field->name) : path);
    }
    list_pop(harness->records);
}

/* Of a bare pointer; NULL if it is declared with none. */
static const List *shape_of(const Expr *pointer)
{
    const List *shape = pointer->kind == EXPR_VAR ? pointer->var->shape : NULL;
    FOR_EACH (Expr, extent, shape)
        if (expr_is_number(extent, -1))
            return NULL;
    return list_length(shape) ? shape : NULL;
}

/* The number of elements that a bare pointer leads to; NULL if there is no telling. */
static Expr *emit_count(const Harness *harness, Builder *at, const Expr *pointer, const char *path)
{
    Expr *count = NULL;
    FOR_EACH (Expr, extent, shape_of(pointer)) {
        Expr *factor = expr_convert(&type_offset, expr_copy(extent));
        count = count ? expr_binary(OP_MUL, count, factor) : factor;
    }
    if (count)
        return count;
    if (pointer->kind == EXPR_VAR && map_has(harness->lone, harness->operand->port->var))
        return expr_integer(&type_offset, 1);
    if (harness->function->interface)
        return NULL;
    return expr_var(emit_runtime_let(at, "count", &type_offset, "adjoin_elements_from", expr_copy(pointer),
                                     expr_sizeof(pointer->type->element),
                                     expr_string(arena_format("%s%s", harness->operand->port->name, path))));
}

static void walk_typed_pointer(Harness *harness, Cursor cursor, const char *path)
{
    if (cursor.primal->type->is_polymorphic && cursor.shadow) {
        refuse(harness, arena_format("'%s%s' is polymorphic", harness->operand->port->name, path),
               "declare it with TYPE");
        return;
    }
    if (harness->stage == STAGE_PROVIDE && cursor.shadow) {
        if (type_is_owner(cursor.shadow->type))
            emit_deallocate(&cursor.at, expr_copy(cursor.shadow));
        emit_allocate_like(&cursor.at, cursor.shadow, type_unqualified(cursor.shadow->type->element),
                           cursor.primal);
    }
    cursor_enter(&cursor);
    walk(harness, cursor, path);
}

static void walk_bare_pointer(Harness *harness, Cursor cursor, const char *path)
{
    Expr *count = emit_count(harness, &cursor.at, cursor.primal, path);
    if (!count) {
        if (cursor.shadow)
            refuse(harness, arena_format("the size of '%s' is not declared", harness->operand->port->name),
                   "declare its last bound");
        return;
    }
    if (harness->stage == STAGE_PROVIDE) {
        Expr *bytes = expr_binary(OP_MUL, expr_convert(&type_size, expr_copy(count)),
                                  expr_sizeof(cursor.shadow->type->element));
        emit_assign(&cursor.at, expr_copy(cursor.shadow),
                    expr_var(emit_runtime_let(&cursor.at, "block", type_unqualified(cursor.shadow->type),
                                              "adjoin_calloc", expr_copy(cursor.primal), bytes, NULL)));
    }
    if (cursor.primal->type->bounds && shape_of(cursor.primal))
        cursor_enter_shaped(&cursor, shape_of(cursor.primal));
    else
        cursor_enter_array(&cursor, count);
    walk(harness, cursor, path);
}

static bool is_typed(const Type *pointer)
{
    return type_is_described(pointer) || type_is_owner(pointer) || pointer->is_single;
}

static bool may_hold_numbers(const Type *type)
{
    return type_is_floating(type) ||
           (type_is_data_pointer(type) && (type_innermost(type->element)->kind == TYPE_RECORD ||
                                           may_hold_numbers(type_innermost(type->element))));
}

static void walk(Harness *harness, Cursor cursor, const char *path)
{
    const Type *type = cursor.primal->type;
    if (!type_contains(type, may_hold_numbers) ||
        (harness->stage == STAGE_PROVIDE ? !cursor.shadow : !is_listed(listed_now(harness), path)))
        return;
    if (type_is_floating(type) && harness->stage == STAGE_PROVIDE) {
        emit_assign(&cursor.at, cursor.shadow, expr_zero(cursor.shadow->type));
    } else if (type_is_floating(type)) {
        weigh_number(harness, cursor, path);
    } else if (type->kind == TYPE_RECORD) {
        walk_record(harness, cursor, path);
    } else if (type->kind == TYPE_ARRAY && type->length >= 0) {
        cursor_enter_declared(&cursor);
        walk(harness, cursor, path);
    } else if (type_is_pointer(type)) {
        const Var *dummy =
            harness->function->interface && cursor.primal->kind == EXPR_VAR ? cursor.primal->var : NULL;
        if (!dummy || dummy->kind != VAR_PARAMETER || dummy->is_optional)
            cursor.at = inside(emit_if(&cursor.at, expr_copy(cursor.primal)));
        (is_typed(type) ? walk_typed_pointer : walk_bare_pointer)(harness, cursor, path);
    }
}

static void walk_all(Harness *harness, Stage stage)
{
    harness->stage = stage;
    FOR_EACH (Operand, operand, harness->operands) {
        harness->operand = operand;
        walk(harness,
             (Cursor){harness->shadows, harness->at, expr_var(operand->primal),
                      operand->shadow ? expr_var(operand->shadow) : NULL},
             "");
    }
}

static Var *declare_zero(Harness *harness, const char *name, const Type *type)
{
    Var *var = var_new(name, type_unqualified(type));
    var->starts_zero = !type_is_scalar(type);
    emit_declare(&harness->at, var);
    if (type_is_scalar(type))
        emit_assign(&harness->at, expr_var(var), expr_zero(var->type));
    return var;
}

/* Declares what the derivative's parameter `wanted` stands for, and returns the argument. */
static Expr *declare_shadow(Harness *harness, Operand *operand, const Var *wanted)
{
    const Type *type = wanted->type;
    bool is_by_address = type_is_pointer(type) && !type_is_pointer(operand->primal->type);
    if (type_is_pointer(type) && !is_by_address)
        type = type_with_element(type, type_unqualified(type->element));
    operand->shadow = declare_zero(harness, wanted->name, is_by_address ? type->element : type);
    operand->shadow->is_linear = true;
    return is_by_address ? expr_address(expr_var(operand->shadow)) : expr_var(operand->shadow);
}

/* Makes the operands, and the call, which is in no block yet. */
static Stmt *prepare_call(Harness *harness)
{
    Function *head = harness->signature->head;
    Stmt *call = emit_call(&(Builder){list_new(), head->span}, NULL, head, NULL);
    call->arguments = list_new();
    FOR_EACH (Port, port, harness->signature->ports) {
        bool is_global = port->var && port->var->kind == VAR_GLOBAL;
        if (!port->var && harness->function->result->kind == TYPE_VOID)
            continue;
        Operand *operand = NEW(Operand, port,
                               is_global   ? port->var
                               : port->var ? list_at(harness->function->parameters, port_index)
                                           : declare_zero(harness, "result", harness->function->result));
        list_add(harness->operands, operand);
        if (is_global) {
            operand->shadow = port->has_derivative ? shadow_variable(harness->shadows, port->var) : NULL;
            continue;
        }
        if (port->var)
            list_add(call->arguments, expr_var(operand->primal));
        else if (head->result->kind != TYPE_VOID)
            call->target = expr_var(operand->primal);
        const Var *next = list_at(head->parameters, list_length(call->arguments));
        if (!port->has_derivative || port->is_local)
            continue;
        if (port->var || !is_tangent(harness)) {
            list_add(call->arguments, declare_shadow(harness, operand, next));
        } else {
            operand->shadow = declare_zero(harness, shadow_name(harness->shadows, "result"), head->result);
            call->target = expr_var(operand->shadow);
            list_add(call->arguments, expr_address(expr_var(operand->primal)));
        }
    }
    FOR_EACH (Var, parameter, head->parameters)
        call->arguments->pdata[parameter_index] =
            expr_convert(parameter->type, call_argument(call, parameter_index));
    return call;
}

static bool may_free_arguments(const Function *head)
{
    FOR_EACH (Function, function, mentions_from(list_of((Function *)head), NULL, NULL).functions)
        if (!function->body &&
            (g_str_equal(function->name, "free") || g_str_equal(function->name, "realloc")))
            return true;
    return false;
}

/* What is further inside may no longer be what was provided. */
static void release_shadows(Harness *harness)
{
    FOR_EACH (Operand, operand, may_free_arguments(harness->function->origin) ? NULL : harness->operands) {
        const Var *shadow = operand->shadow;
        if (!shadow || shadow->kind == VAR_GLOBAL || !type_is_pointer(shadow->type))
            continue;
        if (is_typed(shadow->type))
            emit_deallocate(&harness->at, expr_var(operand->shadow));
        else
            emit_call(&harness->at, NULL, runtime_function("free"), expr_var(operand->shadow), NULL);
    }
}

static Function *empty_harness(const Signature *signature, Shadows *shadows)
{
    Function *origin = signature->head->origin;
    Function *function = function_copy(origin);
    function->name = named_by(shadows_naming(shadows)->routine, arena_format("%s_context", origin->name));
    function->comment = arena_format("Stands in for %s, and checks %s.", origin->name, signature->head->name);
    function->body = list_new();
    function->interface = origin->interface ? NEW(Interface, .passed = -1) : NULL;
    FOR_EACH (Var, parameter, function->parameters)
        parameter->intent =
            parameter->intent == INTENT_IN &&
                    is_listed(((Port *)list_at(signature->ports, parameter_index))->independent, "") &&
                    signature->mode == MODE_TANGENT && type_is_pointer(parameter->type)
                ? INTENT_UNSTATED
                : parameter->intent;
    return function;
}

static bool has_plain_result(const Function *function)
{
    const Var *last = list_last(function->parameters);
    return (function->result->kind == TYPE_VOID ||
            (type_is_scalar(function->result) && !type_is_pointer(function->result))) &&
           !(last && last->is_result);
}

Function *make_harness(const Signature *signature, Shadows *shadows, Map *lone, Diagnostics *diags)
{
    Function *function = empty_harness(signature, shadows);
    Harness harness = {signature,  shadows,           lone,
                       diags,      function,          {function->body, function->span},
                       list_new(), map_new_by_text(), .records = list_new()};
    const Interface *interface = function->origin->interface;
    if (!has_plain_result(function) || (interface && (interface->is_elemental || interface->label ||
                                                      list_length(interface->alternate_returns)))) {
        refuse(&harness, "it returns more than a number, or is elemental or bound to C",
               "choose a plain routine that calls it as the head");
        return NULL;
    }
    Stmt *call = prepare_call(&harness);
    walk_all(&harness, STAGE_PROVIDE);
    Expr *start = expr_number(&type_double, seed);
    call_kit(&harness, &harness.at, "init", is_tangent(&harness) ? expr_number(&type_double, step) : start,
             is_tangent(&harness) ? start : NULL, NULL);
    walk_all(&harness, STAGE_START);
    list_add(function->body, call);
    call_kit(&harness, &harness.at, "startConclude", NULL, NULL, NULL);
    walk_all(&harness, STAGE_CONCLUDE);
    call_kit(&harness, &harness.at, "conclude", NULL, NULL, NULL);
    release_shadows(&harness);
    FOR_EACH (Operand, operand, harness.operands)
        if (!operand->port->var)
            emit(&harness.at, STMT_RETURN)->value = expr_var(operand->primal);
    return diags->errors ? NULL : function;
}

Map *lone_parameters(const Signature *signature, const Analysis *analysis)
{
    Map *lone = map_new();
    const List *terminals = signature_terminals(signature, analysis);
    FOR_EACH (Terminal, terminal, terminals) {
        const Object *object = terminal->cell->object;
        if (object->kind == OBJECT_ENTRY && !object->via && !object->is_subscripted)
            map_add(lone, object->var);
    }
    return lone;
}
