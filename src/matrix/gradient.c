/* Writes the routine whose Jacobian is a Hessian:
 *
 *     make the shadows;  seed one dependent;  call the adjoint;  copy the independents' adjoints out;
 */
#include "matrix/caller.h"

typedef struct {
    Var *which, *gradient;
    Var *first; /* how many reals the walk has passed */
} Copying;

/* Opens a loop over a run's shadows, and gives the one at hand and the position of its first real. A scalar
 * gets no subscript, by which the analyses would lose the members of a structure around it. */
static Builder enter_run(const Copying *copying, Place *place, const Type *element, Expr *count,
                         Expr **shadow, Expr **position)
{
    Var *run = emit_let(&place->at, "run", first_shadow(place, element));
    Stmt *loop = expr_is_number(count, 1)
                     ? NULL
                     : emit_for(&place->at, "i", expr_zero(&type_offset), expr_copy(count));
    Expr *parts = expr_integer(&type_offset, element->kind == TYPE_COMPLEX ? 2 : 1);
    *shadow = loop ? expr_element(expr_var(run), expr_var(loop->var)) : expr_dereference(expr_var(run));
    *position = loop ? expr_binary(OP_ADD, expr_var(copying->first),
                                   expr_binary(OP_MUL, expr_var(loop->var), expr_copy(parts)))
                     : expr_var(emit_let(&place->at, "position", expr_var(copying->first)));
    emit_assign(&place->at, expr_var(copying->first),
                expr_binary(OP_ADD, expr_var(copying->first), expr_binary(OP_MUL, count, parts)));
    return loop ? inside(loop) : place->at;
}

static Expr *seed_at(const Copying *copying, const Type *real, Expr *position)
{
    return expr_select(expr_binary(OP_EQ, position, expr_var(copying->which)), expr_number(real, 1),
                       expr_zero(real));
}

static void seed(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    const Copying *copying = walk->context;
    Expr *shadow = NULL, *position = NULL;
    Builder at = enter_run(copying, place, element, count, &shadow, &position);
    const Type *type = type_unqualified(element);
    emit_assign(&at, shadow,
                type->kind == TYPE_COMPLEX
                    ? expr_op(OP_COMPLEX, type, seed_at(copying, type->element, expr_copy(position)),
                              seed_at(copying, type->element, expr_plus(position, 1)), NULL)
                    : seed_at(copying, type, position));
}

static void copy_out(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    const Copying *copying = walk->context;
    Expr *shadow = NULL, *position = NULL;
    Builder at = enter_run(copying, place, element, count, &shadow, &position);
    const List *reals = reals_of(shadow);
    FOR_EACH (Expr, real, reals)
        emit_assign(
            &at, expr_element(expr_var(copying->gradient), expr_plus(expr_copy(position), real_index)), real);
}

static void walk_side(const Caller *caller, Builder *at, Copying copying, bool is_dependent)
{
    const Signature *signature = caller->mode->signature;
    copying.first = emit_let(at, "first", expr_zero(&type_offset));
    Walk walk = caller_walk(caller);
    walk.take = is_dependent ? seed : copy_out;
    walk.context = &copying;
    walk_listed(walk, at, is_dependent ? signature->dependents : signature->independents, caller->primals,
                caller->shadows);
}

static void note_clearing(const Walk *walk, Place *place, const Type *element, Expr *count)
{
    (void)element;
    (void)count;
    *(bool *)walk->context = clears_itself(place->position);
}

/* If the independents are one plain array, whose adjoint starts by being cleared, that can be the gradient.
 */
static const Port *port_for_gradient(const Caller *caller, const Var *gradient)
{
    const List *independents = caller->mode->signature->independents;
    const Port *port =
        list_length(independents) == 1 ? ((const Listed *)list_at(independents, 0))->port : NULL;
    const Type *type =
        port && port->has_derivative && port->var->kind == VAR_PARAMETER ? port->var->type : NULL;
    if (!type || !type_is_pointer(type) || type_is_described(type) || type_is_owner(type) ||
        !type_same(type_unqualified(type->element), gradient->type->element))
        return NULL;
    bool is_cleared = false;
    Walk walk = caller_walk(caller);
    walk.take = note_clearing;
    walk.context = &is_cleared;
    walk_listed(walk, &(Builder){list_new()}, independents, caller->primals, NULL);
    return is_cleared ? port : NULL;
}

static bool has_name(const List *variables, const char *name)
{
    FOR_EACH (Var, var, variables)
        if (g_strcmp0(var->name, name) == 0)
            return true;
    return false;
}

/* Its name must hide none that the head may mention. */
static Var *new_parameter(const MatrixMode *adjoint, const char *name, const Type *type)
{
    const Function *original = adjoint->signature->head->origin;
    while (has_name(original->parameters, name) || has_name(adjoint->analysis->program->globals, name) ||
           g_str_equal(original->name, name))
        name = arena_format("%s0", name);
    return NEW(Var, name, type, VAR_PARAMETER, original->span);
}

Gradient *gradient_routine(const MatrixMode *adjoint, const Head *head, Diagnostics *diags)
{
    Function *original = adjoint->signature->head->origin;
    Function *routine = routine_like(original, original->name);
    routine->is_private = true;
    Builder at = {routine->body, original->span};
    Var *value = declare_value(&at, original);
    Caller caller = caller_new(adjoint, routine->parameters, value, diags);

    Var *count = new_parameter(adjoint, "count", &type_offset);
    Copying copying = {
        new_parameter(adjoint, "which", &type_offset),
        new_parameter(adjoint, "gradient",
                      type_qualified(type_pointer(widest_listed(&caller)), QUALIFIER_RESTRICT))};
    copying.gradient->shape = list_of(expr_var(count));

    caller.supplied = port_for_gradient(&caller, copying.gradient);
    if (caller.supplied)
        map_put(caller.shadows, caller.supplied, expr_var(copying.gradient));
    make_shadows_for(&caller, &at);
    walk_side(&caller, &at, copying, true);
    emit_derivative(&caller, &at, adjoint->signature->head);
    if (!caller.supplied)
        walk_side(&caller, &at, copying, false);
    release_shadows_of(&caller, &at);
    if (value)
        emit(&at, STMT_RETURN)->value = expr_var(value);

    List *further = list_of(copying.which);
    list_add(further, count);
    list_add(further, copying.gradient);
    add_before_result(routine->parameters, further);
    Head *second = NEW(Head, .tag = head->tag, .dependents = list_of(list_of((void *)copying.gradient->name)),
                       .independents = head->independents, .measured = head->dependents);
    return diags->errors ? NULL : NEW(Gradient, routine, original, second, *adjoint);
}
