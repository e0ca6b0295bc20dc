/* Gives flat parameters and locals their dimensions back, where every access agrees on them. The others get
 * rank 1. */
#include "diff/shadows.h"
#include "lower/fortran/subset/lowering.h"

#include "analysis/keep.h"

enum {
    LARGEST_ON_STACK = 1 << 15, /* above this, gfortran may make a local static, and so shared by threads */
    LARGEST_RESOLVED = 40,
};

struct Shapes {
    const Function *function;
    bool is_declared;
    Map *addressed; /* what Variables has, which choosing shapes does not change */
    Variables variables;
    Map *entry_values; /* an integer local to what it read on entry */
    Map *meanings;     /* an integer local to its value in terms of earlier things */
    List *steady; /* of Expr: extents that read memory, but have their value on entry wherever they are met */
    Map *indices; /* Var to the List of its subscripts */
};

static void resolve_variable(Expr **slot, void *meanings)
{
    const Expr *meaning = (*slot)->kind == EXPR_VAR ? map_get(meanings, (*slot)->var) : NULL;
    if (meaning)
        *slot = expr_copy(meaning);
}

/* A negative extent means none, whether or not it says so. */
static Expr *canonical(const Shapes *shapes, const Expr *extent)
{
    Expr *copy = expr_copy(extent);
    expr_walk(&copy, resolve_variable, shapes->meanings);
    copy = simplified(copy);
    while (expr_is_op(copy, OP_IMAX) &&
           (expr_is_number(copy->operands[0], 0) || expr_is_number(copy->operands[1], 0)))
        copy = simplified(copy->operands[expr_is_number(copy->operands[0], 0)]);
    return copy;
}

static void forget_name(Expr **slot, void *unused)
{
    (void)unused;
    if ((*slot)->is_named)
        expr_own(slot)->is_named = false;
}

static Expr *unnamed(Expr *expr)
{
    expr_walk(&expr, forget_name, NULL);
    return simplified(expr);
}

static bool is_same_extent(const Shapes *shapes, const Expr *a, const Expr *b)
{
    if (a && b && a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER)
        return a->integer == b->integer;
    return a && b &&
           (expr_equal(a, b) || expr_equal(unnamed(canonical(shapes, a)), unnamed(canonical(shapes, b))));
}

/* Of a dummy that is a scalar, or a list whose own shape depends on nothing. */
static bool is_plain_element(const Expr *element)
{
    const Expr *dummy = element->operands[0];
    if (!is_dummy(dummy) || element->operands[1]->kind != EXPR_INTEGER)
        return false;
    if (variable_form(dummy->var) != AS_FLAT)
        return variable_form(dummy->var) == AS_SCALAR && element->operands[1]->integer == 0;
    const Expr *extent = list_at(dummy->var->shape, 0);
    return dummy->type->bounds->rank == 1 && element->type->kind == TYPE_INTEGER &&
           (!extent || extent->kind == EXPR_INTEGER);
}

static bool may_be_stored(const Expr *node, const void *variables)
{
    if (node->kind == EXPR_VAR)
        return !is_fixed(variables, node->var);
    return node->kind == EXPR_ELEMENT &&
           !(type_is_const(node->type) && node->operands[0]->type->qualifiers & QUALIFIER_RESTRICT);
}

static bool is_unspecifiable(const Expr *node, const void *context)
{
    const Function *function = context;
    if (node->kind == EXPR_VAR)
        return node->var->kind != VAR_GLOBAL &&
               (!list_has(function->parameters, node->var) || node->var->is_optional ||
                node->var->is_result || (node->var->intent == INTENT_OUT && !node->type->rank));
    if (node->kind == EXPR_ELEMENT)
        return !is_plain_element(node);
    if (node->kind == EXPR_OP && op_info(node->op)->form == FORM_ARRAY && !is_dummy(node->operands[0]))
        return true;
    if (node->kind == EXPR_FIELD)
        return node->field->owner->is_union;
    return !type_is_integral(node->type) || node->kind == EXPR_SIZEOF || node->type->is_unsigned ||
           expr_is_op(node, OP_SELECT) || expr_is_op(node, OP_AND) || expr_is_op(node, OP_OR);
}

/* Whether it can be a specification expression that has the same value. */
static bool is_known_on_entry(const Shapes *shapes, const Expr *extent)
{
    if (expr_any(extent, is_unspecifiable, shapes->function))
        return false;
    FOR_EACH (const Expr, steady, shapes->steady)
        if (expr_equal(steady, extent))
            return true;
    return !expr_any(extent, may_be_stored, &shapes->variables);
}

static void find_meanings(const Shapes *shapes)
{
    FOR_EACH_STMT (stmt, shapes->function->body) {
        const Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
        if (!var || var->type->kind != TYPE_INTEGER || !map_has(shapes->variables.lets, var) ||
            !reads_fixed(&shapes->variables, stmt->value))
            continue;
        Expr *meaning = expr_copy(stmt->value);
        expr_walk(&meaning, resolve_variable, shapes->meanings);
        if (expr_size(meaning) <= LARGEST_RESOLVED)
            map_put(shapes->meanings, var, meaning);
    }
}

/* A derivative is no extent, so stores to those don't count. */
static bool stores_nothing(const Stmt *stmt)
{
    const Function *callee = stmt_callee(stmt);
    if (stmt->kind == STMT_ASSIGN)
        return (stmt_assigned(stmt) && stmt_assigned(stmt)->kind == VAR_LOCAL) ||
               (type_is_floating(stmt->target->type) && is_shadow(stmt->target));
    FOR_EACH (const Stmt, inner, stmt->body)
        if (!stores_nothing(inner))
            return false;
    return stmt->kind == STMT_DECLARE || stmt->kind == STMT_BLOCK || stmt->kind == STMT_FOR ||
           (callee && callee->is_library && !callee->verbatim && !list_length(stmt->arguments));
}

/* A local that is set before anything is stored stands for what it read then. It keeps that meaning for the
 * declarations, which are evaluated at that time too. */
static void find_entry_values(const Shapes *shapes)
{
    FOR_EACH (const Stmt, stmt, shapes->function->body) {
        if (!stores_nothing(stmt))
            return;
        const Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
        if (var && var->type->kind == TYPE_INTEGER && map_has(shapes->variables.lets, var))
            map_put(shapes->entry_values, var, canonical(shapes, stmt->value));
    }
}

/* NULL if no specification expression has its value. */
static Expr *on_entry(const Shapes *shapes, const Expr *extent)
{
    Expr *value = canonical(shapes, extent);
    if (is_known_on_entry(shapes, value))
        return value;
    value = value->kind == EXPR_VAR ? map_get(shapes->entry_values, value->var) : NULL;
    return !value || expr_any(value, is_unspecifiable, shapes->function) ? NULL : expr_copy(value);
}

bool is_extent_of(const Shapes *shapes, const Expr *declared, const Expr *used)
{
    return is_same_extent(shapes, declared, used) || is_same_extent(shapes, declared, on_entry(shapes, used));
}

List *split_index(const Shapes *shapes, const Layout *layout, const Expr *index)
{
    List *subscripts = list_new();
    for (int i = 0; i < layout->rank - 1; i++) {
        const Expr *extent = layout->extent[i];
        while (expr_is_op(index, OP_CONVERT) && index->operands[0]->type->bytes == index->type->bytes)
            index = index->operands[0];
        if (expr_is_op(index, OP_OFFSET) && is_extent_of(shapes, extent, index->operands[1])) {
            list_add(subscripts, simplified_sum(index->operands[0], 0, NULL, layout->lower[i]));
            index = index->operands[2];
            continue;
        }
        const Expr *constant = unnamed(expr_copy(index));
        long long divisor = extent && extent->kind == EXPR_INTEGER ? extent->integer : 0;
        if (constant->kind != EXPR_INTEGER || constant->integer < 0 || (constant->integer && divisor <= 0))
            return NULL;
        list_add(subscripts, expr_integer(&type_int, constant->integer % MAX(divisor, 1) + layout->lower[i]));
        index = expr_integer(&type_offset, constant->integer / MAX(divisor, 1));
    }
    list_add(subscripts, simplified_sum(index, 0, NULL, layout->lower[layout->rank - 1]));
    return subscripts;
}

static void note_index(Expr **slot, void *indices)
{
    const Expr *expr = *slot;
    const Expr *base = expr->kind == EXPR_ELEMENT ? expr->operands[0] : NULL;
    if (base && base->kind == EXPR_VAR)
        list_add(map_list(indices, base->var), expr->operands[1]);
}

static void set_layout(Var *var, const Layout *layout)
{
    size_t bytes = sizeof(Bounds) + (size_t)layout->rank * sizeof var->type->bounds->dimensions[0];
    Bounds *bounds = scratch_alloc(bytes);
    bounds->rank = layout->rank;
    var->shape = list_new();
    for (int i = layout->rank - 1; i >= 0; i--) {
        const Expr *extent = layout->extent[i];
        bounds->dimensions[i].lower = layout->lower[i];
        bounds->dimensions[i].extent =
            extent && extent->kind == EXPR_INTEGER ? (long)extent->integer : LENGTH_UNKNOWN;
        list_add(var->shape, extent ? expr_copy(extent) : expr_integer(&type_int, LENGTH_UNKNOWN));
    }
    const Bounds *old = var->type->bounds;
    if (!old || old->rank != bounds->rank ||
        memcmp(old->dimensions, bounds->dimensions, bytes - sizeof *old) != 0)
        var->type = type_bounded(var->type, arena_copy(bounds, bytes));
}

void make_flat(Var *pointer)
{
    set_layout(pointer, &(Layout){1, {1}});
}

/* Fills in the extents that are not known yet from the subscripts. `length` is that of a local which is
 * allocated, and can use any extent that is fixed. */
static void learn_extents(const Shapes *shapes, const Var *var, Layout *layout, const Expr *length)
{
    bool may_grow =
        (var->kind == VAR_LOCAL || !shapes->is_declared) && layout->rank == 1 && !layout->extent[0];
    FOR_EACH (const Expr, index, map_get(shapes->indices, var)) {
        const Expr *rest = index;
        for (int i = 0; i < MOST_DIMENSIONS - 1 && expr_is_op(rest, OP_OFFSET);
             i++, rest = rest->operands[2]) {
            if (i + 1 == layout->rank && may_grow)
                layout->lower[layout->rank++] = 1;
            if (i + 1 >= layout->rank || layout->extent[i])
                continue;
            layout->extent[i] = on_entry(shapes, rest->operands[1]);
            if (!layout->extent[i] && length && reads_fixed(&shapes->variables, rest->operands[1]))
                layout->extent[i] = canonical(shapes, rest->operands[1]);
        }
    }
}

static bool suits_accesses(const Shapes *shapes, const Var *var, const Layout *layout)
{
    for (int i = 0; i < layout->rank - 1; i++)
        if (!layout->extent[i])
            return false;
    const List *indices = layout->rank > 1 ? map_get(shapes->indices, var) : NULL;
    g_autoptr(Map) tried = map_on_heap();
    FOR_EACH (const Expr, index, indices)
        if (map_add(tried, index) && !split_index(shapes, layout, index))
            return false;
    return true;
}

static void choose_for_parameter(const Shapes *shapes, Var *var)
{
    const Function *function = shapes->function;
    Layout layout = layout_of(var->type, shapes->is_declared ? var->shape : NULL);
    int last = layout.rank - 1;
    for (int i = 0; i <= last; i++)
        if (layout.extent[i] && !var->is_result)
            layout.extent[i] = on_entry(shapes, layout.extent[i]);
        else if (layout.extent[i])
            layout.extent[i] = canonical(shapes, layout.extent[i]);
    /* Old code says `a(1)` for `a(*)`, and nothing checks what a generated routine is given. */
    if (layout.extent[last] && !var->is_result &&
        (!shapes->is_declared || expr_is_number(layout.extent[last], 1)))
        layout.extent[last] = NULL;
    learn_extents(shapes, var, &layout, NULL);
    /* A generic name tells procedures apart by rank, and a result has the rank that it has. */
    bool keeps_rank = var->is_result || (shapes->is_declared && function->module && !function->origin);
    if (!keeps_rank && !suits_accesses(shapes, var, &layout))
        layout = (Layout){1, {1}};
    for (int i = 0; i < layout.rank - 1; i++)
        layout.extent[i] = layout.extent[i] ? layout.extent[i] : expr_integer(&type_int, 0);
    if (is_from_c(function) && layout.rank == 1 && var->type->element->kind != TYPE_ARRAY)
        layout.lower[0] = 0;
    set_layout(var, &layout);
}

static void choose_for_pointer(const Shapes *shapes, Var *var)
{
    Layout layout = layout_of(var->type, NULL);
    learn_extents(shapes, var, &layout, NULL);
    layout.extent[layout.rank - 1] = NULL;
    for (int i = 0; i < layout.rank; i++)
        layout.lower[i] = 1;
    set_layout(var, suits_accesses(shapes, var, &layout) ? &layout : &(Layout){1, {1}});
}

static void gather_factors(const Expr *product, List *factors)
{
    bool is_widening = expr_is_op(product, OP_CONVERT) && product->operands[0]->type->kind == TYPE_INTEGER;
    if (is_widening || expr_is_op(product, OP_MUL))
        for (int i = 0; i < product->count; i++)
            gather_factors(product->operands[i], factors);
    else
        list_add(factors, product);
}

/* The last extent is the factor of the length that the others leave. */
static bool divide_length(const Shapes *shapes, Layout *layout, const Expr *length)
{
    g_autoptr(List) factors = list_on_heap();
    gather_factors(length, factors);
    for (int i = 0; i < layout->rank; i++) {
        const Expr *found = NULL;
        FOR_EACH (const Expr, factor, factors)
            found = !found && (!layout->extent[i] || is_extent_of(shapes, layout->extent[i], factor)) ? factor
                                                                                                      : found;
        if (!found)
            return false;
        list_remove(factors, found);
        layout->extent[i] = expr_copy(found);
    }
    return !list_length(factors);
}

/* An array that has no bounds from a source starts wherever its subscripts read best. */
static bool counts_from_zero(const Shapes *shapes, const Var *var)
{
    if (var->type->bounds || var->type->element->kind == TYPE_ARRAY)
        return false;
    FOR_EACH (const Expr, index, map_get(shapes->indices, var))
        if (index->kind == EXPR_VAR)
            return true;
    return is_from_c(shapes->function);
}

static void choose_for_local(const Shapes *shapes, Stmt *declaration, bool is_outermost)
{
    Var *var = declaration->var;
    Expr *length = declaration->value ? declaration->value : expr_integer(&type_offset, var->type->length);
    Layout layout = layout_of(var->type, NULL);
    if (declaration->value)
        learn_extents(shapes, var, &layout, length);
    if (layout.rank == 1 || !suits_accesses(shapes, var, &layout) ||
        (declaration->value && !divide_length(shapes, &layout, length)))
        layout = (Layout){1, {layout.rank == 1 ? layout.lower[0] : 1}, {length}};
    if (layout.rank == 1 && counts_from_zero(shapes, var))
        layout.lower[0] = 0;
    Layout automatic = layout;
    bool is_automatic = is_outermost;
    for (int i = 0; i < layout.rank && declaration->value; i++) {
        automatic.extent[i] = on_entry(shapes, layout.extent[i]);
        is_automatic &= automatic.extent[i] != NULL;
    }
    declaration->value = is_automatic ? NULL : declaration->value;
    set_layout(var, is_automatic ? &automatic : &layout);
}

static void choose_for_declaration(const Shapes *shapes, Stmt *declaration, bool is_outermost)
{
    Var *var = declaration->var;
    if (var->type->kind == TYPE_ARRAY)
        choose_for_local(shapes, declaration, is_outermost);
    else if (type_is_pointer(var->type) && variable_form(var) == AS_FLAT)
        choose_for_pointer(shapes, var);
    bool is_as_written = !shapes->function->origin && !is_from_c(shapes->function);
    if (!is_as_written && type_is_aggregate(var->type) && type_bytes(var->type) > LARGEST_ON_STACK)
        declaration->value = expr_integer(&type_int, 1);
}

static void survey_shapes(Shapes *shapes)
{
    shapes->variables = survey_variables(shapes->function, shapes->addressed);
    shapes->meanings = map_new();
    shapes->entry_values = map_new();
    shapes->indices = map_new();
    find_meanings(shapes);
    find_entry_values(shapes);
    block_walk_unshared(shapes->function->body, note_index, shapes->indices);
}

static bool is_flat_parameter(const Var *parameter)
{
    return type_is_pointer(parameter->type) && variable_form(parameter) == AS_FLAT;
}

Shapes *choose_parameter_shapes(const Lowering *lowering, Function *function, Map *addressed)
{
    Shapes *shapes = NEW(Shapes, function, map_has(lowering->declared, function), addressed,
                         .steady = list_lasting(list_new()));
    bool has_array = false;
    FOR_EACH (const Var, parameter, function->parameters)
        has_array |= is_flat_parameter(parameter) || parameter->shape;
    if (!has_array)
        return shapes;
    survey_shapes(shapes);
    FOR_EACH (const Var, parameter, shapes->is_declared ? function->parameters : NULL)
        FOR_EACH (const Expr, extent, parameter->shape)
            list_add(shapes->steady, expr_kept(canonical(shapes, extent)));
    FOR_EACH (Var, parameter, function->parameters)
        if (is_flat_parameter(parameter))
            choose_for_parameter(shapes, parameter);
        else
            parameter->shape = NULL;
    parameters_keep(function);
    return shapes;
}

void choose_local_shapes(Shapes *shapes)
{
    const Function *function = shapes->function;
    survey_shapes(shapes);
    g_autoptr(Map) outermost = map_on_heap();
    FOR_EACH (const Stmt, stmt, function->body)
        map_add(outermost, stmt);
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_DECLARE)
            choose_for_declaration(shapes, stmt, map_has(outermost, stmt));
    retype_variables(function);
}
