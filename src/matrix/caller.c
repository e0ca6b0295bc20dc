#include "matrix/caller.h"

#include "diff/cursor.h"
#include "diff/provision.h"
#include "ir/allocation.h"
#include "ir/runtime.h"

Walk caller_walk(const Caller *caller)
{
    return (Walk){caller->mode->analysis, caller->mode->shadows, caller->arguments, caller->diags};
}

Caller caller_new(const MatrixMode *mode, const List *parameters, Var *value, Diagnostics *diags)
{
    Caller caller = {mode, diags, map_new(), map_new(), map_new()};
    FOR_EACH (Port, port, mode->signature->ports) {
        Var *own = !port->var                      ? value
                   : port->var->kind == VAR_GLOBAL ? port->var
                                                   : list_at(parameters, port_index);
        map_put(caller.primals, port, expr_var(own));
        if (port->var && own != port->var)
            map_put(caller.arguments, port->var, expr_var(own));
    }
    return caller;
}

/* ---- Shadows ---- */

static bool is_listed_at(const Place *place)
{
    for (int side = 0; side < 2; side++)
        FOR_EACH (const char, path, side ? place->port->dependent : place->port->independent)
            if (is_on_path(place, path))
                return type_reaches(place->primal->type, type_is_floating);
    return false;
}

static bool has_given_pointer(const Cell *cell)
{
    FOR_EACH (Cell, child, cell->children)
        if (has_given_pointer(child))
            return true;
    return cell->is_given;
}

static bool needs_memory(const Walk *walk, const Place *place)
{
    (void)walk;
    bool is_argument = !*place->path && !place->depth && type_is_pointer(place->primal->type);
    return type_contains(place->primal->type, type_is_data_pointer) &&
           (is_argument || is_listed_at(place) || (place->position && has_given_pointer(place->position)));
}

bool holds_no_pointer(const Place *place, const Type *element)
{
    (void)place;
    return !type_contains(element, type_is_data_pointer);
}

bool is_typed_pointer(const Type *pointer)
{
    return type_is_described(pointer) || type_is_owner(pointer);
}

static bool fits_workspace(const Type *pointer)
{
    return !is_typed_pointer(pointer) || (!type_is_owner(pointer) && type_is_floating(pointer->element));
}

bool clears_itself(const Cell *position)
{
    FOR_EACH (Cell, cell, position ? position->children : NULL)
        if (cell_is_floating(cell))
            return cell->has_shadow && has_known_extent(cell);
    return false;
}

/* Whether it is an array of independents, whose shadow a tangent only reads. */
static bool holds_only_seeds(const Place *place, Target target)
{
    FOR_EACH (Cell, cell, target.object->whole->children)
        if (cell->is_written)
            return false;
    return target.count && type_is_floating(place->shadow->type->element) &&
           !list_length(place->port->dependent);
}

static void allocate_shadow(const Walk *walk, Place *place, Target target)
{
    Var *plan = ((const Caller *)walk->context)->sparse_plan;
    const Type *type = place->shadow->type;
    if (is_typed_pointer(type)) {
        emit_allocate_like(&place->at, place->shadow, type_unqualified(type->element), place->primal);
        FOR_EACH_REVERSED (Stmt, call, fits_workspace(type) ? place->at.block : NULL)
            if (stmt_allocation(call).kind) {
                set_allocation(call,
                               (Allocation){ALLOCATION_NEW, .is_zeroed = true, .is_in_workspace = true});
                break;
            }
        return;
    }
    bool is_set_later = target.object && clears_itself(target.object->whole) && is_listed_at(place);
    Var *block =
        plan && is_set_later && holds_only_seeds(place, target)
            ? emit_runtime_let(&place->at, "block", type_unqualified(type), "adjoin_alloc_seeds",
                               expr_var(plan),
                               expr_binary(OP_MUL, expr_copy(target.count), expr_sizeof(type->element)), NULL)
        : target.count
            ? emit_runtime_let(&place->at, "block", type_unqualified(type),
                               is_set_later ? "adjoin_alloc" : "adjoin_alloc_zeroed",
                               expr_binary(OP_MUL, expr_copy(target.count), expr_sizeof(type->element)), NULL,
                               NULL)
            : emit_runtime_let(&place->at, "block", type_unqualified(type), "adjoin_mirror",
                               expr_copy(place->primal), expr_zero(type_pointer(&type_void)), NULL);
    block->is_linear = true;
    emit_assign(&place->at, expr_copy(expr_uncast(place->shadow)), expr_var(block));
}

static void release_shadow(const Walk *walk, Place *place, Target target)
{
    (void)walk;
    (void)target;
    if (!fits_workspace(place->shadow->type))
        emit_deallocate(&place->at, expr_copy(place->shadow));
}

const Type *writable_type(const Type *type)
{
    if (!type_is_data_pointer(type))
        return type_unqualified(type);
    const Type *element = type->element;
    type = type_with_element(
        type, type_qualified(type_unqualified(element), element->qualifiers & QUALIFIER_OWNER));
    return type->rank ? type_contiguous(type) : type;
}

/* The set of ports that lead to a pointer which is out of the derivative's own reach: see diff/provision.h.
 */
static Map *unprovided_ports(const MatrixMode *mode)
{
    Map *ports = map_new();
    FOR_EACH (Terminal, terminal, signature_terminals(mode->signature, mode->analysis)) {
        const Cell *cell = terminal->cell;
        if (cell->is_given && cell->object->kind == OBJECT_ENTRY &&
            cell->object->var == terminal->port->var && !has_known_extent(cell) &&
            !is_behind_changing_global(cell->object))
            map_add(ports, terminal->port);
    }
    return ports;
}

void declare_shadows(const Caller *caller, Builder *at)
{
    Shadows *shadows = caller->mode->shadows;
    Map *unprovided = unprovided_ports(caller->mode);
    FOR_EACH (Port, port, caller->mode->signature->ports) {
        Var *primal = ((Expr *)map_get(caller->primals, port))->var;
        if (!port->has_derivative || port == caller->supplied ||
            (primal->kind == VAR_GLOBAL && !port->is_named && !map_has(unprovided, port)))
            continue;
        Var *shadow = primal->kind == VAR_GLOBAL
                          ? shadow_variable(shadows, primal)
                          : emit_declare(at, NEW(Var, shadow_name(shadows, primal->name),
                                                 writable_type(shadow_type(shadows, primal->type)), VAR_LOCAL,
                                                 .is_linear = true, .starts_zero = true))
                                ->var;
        if (primal->kind != VAR_GLOBAL && type_is_scalar(shadow->type))
            emit_assign(at, expr_var(shadow), expr_zero(shadow->type));
        map_put(caller->shadows, port, expr_var(shadow));
    }
}

Walk shadow_walk(const Caller *caller)
{
    Walk walk = caller_walk(caller);
    walk.wants = needs_memory;
    walk.is_run = holds_no_pointer;
    return walk;
}

static void walk_shadows(const Caller *caller, Builder *at, bool is_release)
{
    Walk walk = shadow_walk(caller);
    walk.context = caller;
    walk.enter = is_release ? NULL : allocate_shadow;
    walk.makes_shadows = !is_release;
    walk.leave = is_release ? release_shadow : NULL;
    FOR_EACH (Port, port, caller->mode->signature->ports)
        if (map_has(caller->shadows, port) && port != caller->supplied)
            walk_port(&walk, at, port, map_get(caller->primals, port), map_get(caller->shadows, port));
}

void make_shadows_for(const Caller *caller, Builder *at)
{
    declare_shadows(caller, at);
    walk_shadows(caller, at, false);
}

void release_shadows_of(const Caller *caller, Builder *at)
{
    walk_shadows(caller, at, true);
}

/* ---- The call ---- */

Expr *fitted_argument(const Var *parameter, const Expr *own)
{
    bool is_by_address = type_is_pointer(parameter->type) && !type_is_pointer(own->type);
    Expr *argument = is_by_address ? expr_address(expr_copy(own)) : expr_copy(own);
    return type_is_scalar(parameter->type) ? expr_convert(type_unqualified(parameter->type), argument)
                                           : argument;
}

/* Each derivative follows its argument, if the routine takes it at all, and a result's seed comes last. */
void emit_derivative(const Caller *caller, Builder *at, Function *derivative)
{
    const Signature *signature = caller->mode->signature;
    Stmt *call = emit(at, STMT_CALL);
    call->value = expr_function(derivative);
    call->arguments = list_new();
    FOR_EACH (Port, port, signature->ports) {
        const Expr *primal = map_get(caller->primals, port), *shadow = map_get(caller->shadows, port);
        if (port->var && port->var->kind == VAR_GLOBAL)
            continue;
        if (port->var)
            list_add(call->arguments,
                     fitted_argument(list_at(derivative->parameters, list_length(call->arguments)), primal));
        const Var *next = list_at(derivative->parameters, list_length(call->arguments));
        bool is_of_value = port->var && type_is_floating(port->var->type);
        if (shadow && next && next->is_linear &&
            !(is_of_value && signature->backward && derivative == signature->head))
            list_add(call->arguments, fitted_argument(next, shadow));
        if (!port->var && derivative->result->kind != TYPE_VOID)
            call->target = expr_copy(primal);
        if (!port->var && derivative->shadow_result)
            call->shadow = expr_copy(shadow);
    }
}

Function *routine_like(const Function *original, const char *name)
{
    Function hollow = *original;
    hollow.body = list_new();
    Function *routine = function_copy(&hollow);
    routine->origin = (Function *)original;
    routine->name = name;
    routine->is_private = original->is_private && original->module;
    routine->has_directives = routine->is_stateless = false;
    const Interface *old = original->interface;
    if (old)
        routine->interface =
            NEW(Interface, .label = old->label, .is_recursive = old->is_recursive,
                .result_name = old->result_name, .alternate_returns = old->alternate_returns, .passed = -1);
    return routine;
}

Var *declare_value(Builder *at, const Function *original)
{
    if (original->result->kind == TYPE_VOID)
        return NULL;
    Var *value = emit_declare(at, var_new("value", type_unqualified(original->result)))->var;
    emit_assign(at, expr_var(value), expr_zero(value->type));
    return value;
}

void add_before_result(List *parameters, const List *further)
{
    const Var *last = list_last(parameters);
    Var *result = last && last->is_result ? list_pop(parameters) : NULL;
    list_add_all(parameters, further);
    if (result)
        list_add(parameters, result);
}

static void note_widest(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)place;
    (void)count;
    const Type **widest = (const Type **)walk->context;
    const Type *real = type_unqualified(element->kind == TYPE_COMPLEX ? element->element : element);
    *widest = !*widest || real->bytes > (*widest)->bytes ? real : *widest;
}

const Type *widest_listed(const Caller *caller)
{
    const Type *widest = NULL;
    Walk walk = caller_walk(caller);
    walk.take = note_widest;
    walk.context = (const void *)&widest;
    walk_listed(walk, &(Builder){list_new()}, caller->mode->signature->dependents, caller->primals, NULL);
    walk_listed(walk, &(Builder){list_new()}, caller->mode->signature->independents, caller->primals, NULL);
    return widest ? widest : &type_double;
}
