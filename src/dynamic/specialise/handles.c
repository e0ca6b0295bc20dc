/* Handles. Each is a real one in the output, for whatever passive code calls it, and its kind says what it
 * leads to. Local functions are out of the output's reach, so it gets copies of them. */
#include "dynamic/specialise/specialiser.h"

#include "base/generated.h"
#include "front/matlab/names.h"

#include <string.h>

static bool rename_callee(Expr **slot, Routine *scope, void *context)
{
    Specialiser *s = context;
    Expr *expr = *slot;
    if (expr_is_op(expr, OP_LAMBDA)) {
        expr->routine = arena_copy(expr->routine, sizeof(Routine));
        expr->routine->expression = expr_copy(expr->routine->expression);
    } else if (expr_is_op(expr, OP_APPLY) || expr_is_op(expr, OP_HANDLE)) {
        expr->name = output_name_of(s, expr->name, find_function(s->path, scope, expr->name));
    }
    return true;
}

const char *output_name_of(Specialiser *s, const char *name, Found found)
{
    if (!found.is_local || !found.routine)
        return name;
    Routine *copy = map_get(s->copies, found.routine);
    if (!copy) {
        copy = arena_copy(found.routine, sizeof *copy);
        const char *last = strrchr(name, '.');
        copy->name = arena_format("%.40s_%d_%s", last ? last + 1 : name + strspn(name, "_"),
                                  list_index(found.file->routines, found.routine), file_tag(found.file));
        copy->body = block_copy(copy->body, map_new());
        map_put(s->copies, found.routine, copy);
        list_add(s->program->copies, copy);
        walk_scoped(copy->body, found.routine, rename_callee, s);
        share_persistents(copy, found.routine);
    }
    return copy->name;
}

static Kind *kind_handle(List *parts)
{
    return kind_container(CLASS_HANDLE, shape_fixed(1, 1), parts);
}

/* One that leads to a varied global is varied itself, so that whatever calls it is differentiated. */
static Expr *let_handle(Specialiser *s, Expr *handle, Kind *kind, const List *parts)
{
    kind->is_varied |= kind->routine && reaches_active_global(s, kind->routine);
    return kind->is_varied ? build_container(s, handle, kind, parts) : let(s, handle, kind, NULL);
}

static Expr *handle_in(Specialiser *s, const Routine *scope, const char *name)
{
    Found found = find_function(s->path, scope, name);
    Kind *kind = kind_handle(list_new());
    kind->name = name;
    kind->routine = found.routine;
    return let_handle(s, expr_named(OP_HANDLE, output_name_of(s, name, found), NULL), kind, NULL);
}

Expr *make_handle(Specialiser *s, const char *name)
{
    return handle_in(s, s->frame->routine, name);
}

const Routine *users_scope(const Specialiser *s)
{
    const Frame *frame = s->frame;
    while (frame->routine->file && frame->routine->file->origin == ORIGIN_RULES)
        frame = frame->caller;
    return frame->routine;
}

Expr *handle_from_text(Specialiser *s, const char *name)
{
    return handle_in(s, users_scope(s), name);
}

static Expr *in_output(const Expr *lambda, const List *captured);

/* `values` maps the variables of the anonymous function that holds the expression. */
static Expr *substituted(const Expr *expr, Map *values)
{
    if (expr->kind == EXPR_VAR)
        return map_has(values, expr->var) ? map_get(values, expr->var)
                                          : expr_named(OP_APPLY, expr->var->name, NULL);
    List *operands = list_new();
    for (int i = 0; i < expr->count; i++)
        list_add(operands, substituted(expr->operands[i], values));
    if (expr_is_op(expr, OP_LAMBDA))
        return in_output(expr, operands);
    Expr *base = list_at(operands, 0);
    if (expr_is_op(expr, OP_INDEX) && expr->operands[0]->kind == EXPR_VAR && base->kind != EXPR_VAR)
        return expr_named(OP_APPLY, base->name, list_rest(operands, 1));
    Expr *copy = expr_shallow_copy(expr);
    FOR_EACH (Expr, operand, operands)
        copy->operands[operand_index] = operand;
    return copy;
}

/* The same anonymous function over variables of the output. What is not a variable in `captured` had no
 * value. */
static Expr *in_output(const Expr *lambda, const List *captured)
{
    const Routine *source = lambda->routine;
    Routine *routine = routine_new(NULL, source->span);
    Map *values = map_new();
    List *operands = list_new();
    FOR_EACH (Var, var, source->captured) {
        Expr *value = list_at(captured, var_index);
        if (value && value->kind == EXPR_VAR) {
            map_put(values, var, value);
            list_add(operands, value);
        }
    }
    FOR_EACH (Var, parameter, source->parameters) {
        Var *own =
            var_new(g_str_has_prefix(parameter->name, "adjoin_") ? "unused" : parameter->name, &type_dynamic);
        own->kind = VAR_PARAMETER;
        list_add(routine->parameters, own);
        map_put(values, parameter, expr_var(own));
    }
    routine->expression = substituted(source->expression, values);
    Expr *made = expr_node(OP_LAMBDA, operands);
    made->routine = routine;
    return made;
}

/* Generated code reads a closure's derivative by the names that it captures, so those must stay. */
static Expr *under_same_name(Specialiser *s, const char *name, Expr *value)
{
    if (!map_has(s->kept_names, name)) {
        Var *var = var_new(name, &type_dynamic);
        var->is_mutable = var->keeps_name = true;
        map_put(s->kept_names, name, var);
    }
    return emit_assign(&s->at, expr_var(map_get(s->kept_names, name)), passive(value))->target;
}

Expr *make_closure(Specialiser *s, const Expr *lambda)
{
    List *captured = list_new(), *values = list_new(), *parts = list_new();
    for (int i = 0; i < lambda->count; i++) {
        Expr *value = read_variable(s, lambda->operands[i]->var);
        Kind *unset = kind_empty();
        unset->may_be_unset = true;
        value = value ? as_variable(s, value) : NULL;
        Expr *key = value ? expr_node(OP_NAME, NULL) : NULL;
        bool is_kept = value && is_generated_source(s->frame->routine->file->path) && !in_rule(s);
        Expr *named = is_kept ? under_same_name(s, lambda->operands[i]->var->name, value) : value;
        if (key)
            key->var = named->var;
        list_add(captured, named);
        list_add(values, value ? value : number(0));
        list_add(parts, NEW(Part, key, value ? kind_at_home(s, value) : unset));
    }
    Kind *kind = kind_handle(parts);
    kind->routine = lambda->routine;
    Expr *renamed = expr_copy(lambda);
    walk_scoped_expr(&renamed, s->frame->routine, rename_callee, s);
    return let_handle(s, in_output(renamed, captured), kind, values);
}

Expr *captured_by(Specialiser *s, Expr *handle)
{
    const Kind *kind = expr_kind(handle);
    Kind *fields = kind->class == CLASS_HANDLE && kind->parts
                       ? kind_container(CLASS_STRUCT, shape_fixed(1, 1), kind->parts)
                       : kind_new(CLASS_STRUCT, shape_fixed(1, 1));
    fields->is_varied |= !fields->parts && kind->is_varied;
    Expr *value = let(s, APPLY("adjoin_captured", passive(handle)), kind_passive(fields), NULL);
    return fields->is_varied ? with_derivative(s, value, fields, handle) : value;
}

List *call_value(Specialiser *s, Expr *handle, const List *arguments, int results)
{
    const Kind *kind = expr_kind(handle);
    require_container(s, handle);
    bool is_known = kind->class == CLASS_HANDLE && kind->parts;
    bool is_active =
        kind->is_varied || any_varied(arguments) || (!is_known && list_length(s->findings->active_globals));
    if (is_known && kind->name && !(kind->routine && any_spread(arguments))) {
        /* The name means what it did where the handle was made. */
        Routine *scope = routine_new("", s->at.span);
        scope->file = kind->routine ? kind->routine->file : NULL;
        scope->parent = kind->routine ? kind->routine->parent : NULL;
        frame_enter(s, scope, 0, 0);
        s->frame->site = site_child(s->frame->caller->site, s->call);
        List *values = call_named(s, kind->name, arguments, results);
        frame_leave(s);
        return values;
    }
    if (is_known && !any_spread(arguments)) {
        Expr *fields = list_length(kind->parts) ? captured_by(s, handle) : NULL;
        List *captured = list_new();
        FOR_EACH (Part, part, kind->parts)
            list_add(captured, part->key ? read_link(s, OP_MEMBER, fields, list_of(part->key)) : NULL);
        return inline_routine(s, kind->routine, captured, arguments, results, NULL);
    }
    if (is_active)
        return call_deferred(s, handle, arguments, results);
    return emit_passive(s, expr_link(OP_INDEX, as_variable(s, handle), arguments), NULL, results, true);
}
