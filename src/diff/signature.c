#include "diff/signature.h"

#include "analysis/kills.h"
#include "checks/checks.h"
#include "diff/crossings.h"
#include "diff/lookup.h"
#include "diff/refusals.h"
#include "diff/roundings.h"
#include "prepare/files.h"
#include "rules/boxes/boxes.h"

#include <string.h>

Port *signature_port(const Signature *signature, const Var *var)
{
    FOR_EACH (Port, port, signature->ports)
        if (port->var == var)
            return port;
    return NULL;
}

bool is_by_value(const Cell *cell)
{
    return cell->object->kind == OBJECT_VARIABLE && cell->object->var->kind == VAR_PARAMETER;
}

bool is_within(const char *path, const char *outer)
{
    return g_str_has_prefix(path, outer) && (!path[strlen(outer)] || path[strlen(outer)] == '.');
}

bool is_listed(const List *listed, const char *path)
{
    FOR_EACH (const char, component, listed)
        if (is_within(path, component) || is_within(component, path))
            return true;
    return false;
}

/* The innermost array takes the product of those that are left. */
Expr *stated_extent(const Port *port, const char *path, int depth, const Type *element)
{
    const List *extents = map_get(port->extents, path);
    bool is_innermost = !type_is_data_pointer(element) && element->kind != TYPE_ARRAY;
    Expr *count = NULL;
    for (int i = depth; i < list_length(extents) && (is_innermost || i == depth); i++)
        count = count ? expr_binary(OP_MUL, count, expr_copy(list_at(extents, i)))
                      : expr_copy(list_at(extents, i));
    return count;
}

static void give_extent(const Port *port, Object *object, const char *path)
{
    int depth = 0;
    for (const Cell *via = object->via; via && !via->parent->parent && via->object->kind == OBJECT_ENTRY;
         via = via->object->via)
        depth++;
    const Type *pointer = object->via ? object->via->type : object->var->type;
    if (pointer && type_is_data_pointer(pointer) && !type_is_described(pointer) && !pointer->is_single)
        object->extent = stated_extent(port, path, depth, pointer->element);
}

typedef struct {
    Port *port;
    Map *seen;
    List *terminals;
} Search;

static void find_terminals(Search *search, Cell *cell, const char *path)
{
    Port *port = search->port;
    const Object *object = cell->object;
    bool is_own = object->var == port->var ||
                  (!port->var && object->kind == OBJECT_VARIABLE && object->var->kind == VAR_LOCAL);
    if (!cell_is_current(cell) || !(is_own || object->outlives) || !map_add(search->seen, cell))
        return;
    if (is_own && object->kind == OBJECT_ENTRY && cell == object->whole && map_size(port->extents))
        give_extent(port, cell->object, path);
    if (cell->field && cell->field->name)
        path = arena_format("%s.%s", path, cell->field->name);
    if (cell_is_floating(cell) || cell->holds == HOLDS_POINTER ||
        (cell->holds == HOLDS_INTEGER && !cell->parent->type))
        list_add(search->terminals,
                 NEW(Terminal, port, cell, path, port->var && is_own && is_listed(port->independent, path),
                     is_listed(port->dependent, path)));
    FOR_EACH (Cell, child, cell->children)
        find_terminals(search, child, path);
    FOR_EACH_CELL (target, cell->targets)
        find_terminals(search, position_current(target), path);
}

static const Expr *port_place(const Signature *signature, const Analysis *analysis, const Port *port)
{
    const FunctionFacts *facts = facts_of(analysis, signature->head);
    FOR_EACH (Expr, entry, facts->entries)
        if (entry->var == port->var)
            return entry;
    return port->var ? expr_var(port->var) : facts->result;
}

List *signature_terminals(const Signature *signature, const Analysis *analysis)
{
    List *terminals = list_new();
    FOR_EACH (Port, port, signature->ports) {
        Search search = {port, map_new(), terminals};
        const Expr *place = port_place(signature, analysis, port);
        const Object *object = place->value ? NULL : map_get(analysis->memory->variables, place->var);
        if (object)
            find_terminals(&search, object->whole, "");
        FOR_EACH_CELL (target, place->value ? place->value->targets : NULL)
            find_terminals(&search, position_current(target), "");
    }
    return terminals;
}

/* The value of a port that is a real held in a register; NULL for any other. */
static const Value *scalar_of(const Signature *signature, const Analysis *analysis, const Port *port)
{
    const Expr *place = port_place(signature, analysis, port);
    return type_is_floating(place->type) ? place->value : NULL;
}

/* In a tangent, an independent that is overwritten is a dependent too. */
static bool is_result(const Signature *signature, const Terminal *terminal)
{
    bool is_overwritten = terminal->is_independent && terminal->cell->is_written;
    return (terminal->is_dependent ||
            (signature->mode == MODE_TANGENT && !signature->is_literal && is_overwritten)) &&
           !is_by_value(terminal->cell);
}

/* Several cells may have one path, and one that is not dead counts for all. */
static void find_dead_paths(const List *terminals, const Kills *kills)
{
    FOR_EACH (Terminal, terminal, terminals)
        map_add(terminal->port->dead_paths, terminal->path);
    FOR_EACH (Terminal, terminal, terminals)
        if (!is_dead_on_entry(kills, terminal->cell))
            map_remove(terminal->port->dead_paths, terminal->path);
}

static void seed(const Signature *signature, const Activity *activity, const List *terminals)
{
    if (signature->counts_roundings)
        seed_roundings(activity);
    FOR_EACH (Port, port, signature->ports) {
        const Value *scalar = scalar_of(signature, activity->analysis, port);
        if (scalar && list_length(port->var ? port->independent : port->dependent))
            spread_from(port->var ? activity->varied : activity->useful, scalar->node, TIME_ENTRY);
    }
    FOR_EACH (Terminal, terminal, terminals) {
        if (terminal->cell->holds == HOLDS_POINTER)
            continue;
        if (terminal->is_independent && !map_has(terminal->port->dead_paths, terminal->path))
            spread_from(activity->varied, terminal->cell->id, TIME_ENTRY);
        /* Bits that are stored over a result are part of it. */
        FOR_EACH (Cell, cell, is_result(signature, terminal) ? terminal->cell->parent->children : NULL)
            if (cell == terminal->cell || (cell->holds == HOLDS_INTEGER && !cell->parent->is_merged))
                spread_from(activity->useful, cell->id, TIME_EXIT);
    }
}

/* As Tapenade has it for Fortran: a scalar, or an array whose size is a constant. */
static bool has_local_derivative(const Signature *signature, const Port *port)
{
    const Var *var = port->var;
    if (!signature->head->interface || signature->is_recorded || signature->is_wrapped ||
        !port->has_derivative || !var || var->kind != VAR_PARAMETER || list_length(port->independent) ||
        list_length(port->dependent) || !type_is_pointer(var->type) || type_is_described(var->type) ||
        type_is_pointer(var->type->element) || port->has_indirection)
        return false;
    bool is_fixed = var->type->is_single || list_length(var->shape);
    FOR_EACH (Expr, extent, var->shape)
        is_fixed &= extent->kind == EXPR_INTEGER && extent->integer >= 0;
    return is_fixed;
}

/* What a store does not kill goes from the entry to the exit, so the derivative of a part must be cleared. */
static bool is_partly_written(const Signature *signature, const Terminal *terminal, const Kills *kills)
{
    const Cell *cell = terminal->cell;
    const Object *object = cell->object;
    bool is_at_hand = object->kind == OBJECT_VARIABLE ||
                      (object->kind == OBJECT_ENTRY &&
                       (!object->via || cell_is_owner(object->via) || terminal->port->is_named));
    return is_at_hand && terminal->is_independent && is_result(signature, terminal) &&
           cell_is_floating(cell) && cell->is_written && !map_has(kills->killed, cell);
}

static bool is_exchanged(const Activity *activity, const Terminal *terminal, Map *kills)
{
    const Analysis *analysis = activity->analysis;
    if (terminal->is_dependent ||
        (terminal->is_independent && !map_has(terminal->port->dead_paths, terminal->path)))
        return true;
    FOR_EACH (Function, function, analysis->active) {
        const Kills *own = map_get(kills, function);
        const Stmt *first = list_at(function->body, 0);
        if (!own || (map_has(own->read, terminal->cell) && map_has(own->lent, terminal->cell)) ||
            (function != analysis->head && map_has(own->exposed, terminal->cell) &&
             spread_reaches_cell(activity->varied, terminal->cell, first->facts)))
            return true;
    }
    return false;
}

static void keep_active_ports(const Signature *signature, const Activity *activity, const List *terminals,
                              Map *kills)
{
    FOR_EACH (Terminal, terminal, terminals) {
        /* A parameter that is passed by value and not listed has a local derivative. */
        bool is_local =
            is_by_value(terminal->cell) && !terminal->is_independent && cell_is_floating(terminal->cell);
        Port *port = terminal->port;
        if ((terminal->cell->has_shadow && !is_local) ||
            is_partly_written(signature, terminal, map_get(kills, signature->head))) {
            map_add(port->active_paths, terminal->path);
            port->has_derivative = true;
            port->has_indirection |= terminal->cell->holds == HOLDS_POINTER || terminal->cell->object->via;
            port->is_exchanged |=
                port->var && port->var->block &&
                (is_exchanged(activity, terminal, kills) || is_shared_with_box(port->var, signature->mode));
        }
    }
    FOR_EACH (Port, port, signature->ports) {
        const Value *scalar = scalar_of(signature, activity->analysis, port);
        if (scalar)
            port->has_derivative =
                scalar->has_shadow && list_length(port->var ? port->independent : port->dependent);
        if (signature->is_literal && port->is_named) {
            port->has_derivative = port->is_exchanged = true;
            if (port->var &&
                list_length(signature->mode == MODE_TANGENT ? port->dependent : port->independent))
                list_add(signature->shown.variables, port->var);
        }
        port->is_local = has_local_derivative(signature, port);
    }
}

static void keep_passive_operand(Expr **slot, void *context)
{
    const Signature *signature = context;
    FOR_EACH_CELL (cell, (*slot)->value ? NULL : (*slot)->cells) {
        const Object *object = cell->object;
        Port *port =
            object->via && object->var->kind == VAR_PARAMETER ? signature_port(signature, object->var) : NULL;
        if (!port || cell->has_shadow || !cell_is_floating(cell))
            continue;
        port->has_derivative = true;
        port->is_local = false;
        for (const Cell *above = cell; above; above = above->parent ? above->parent : above->object->via)
            if (above->field)
                list_add(signature->shown.fields, above->field);
    }
}

/* With -context, Tapenade gives a derivative to an allocatable or pointer anywhere in the argument of an
 * active reduction such as SUM, though it is passive and the derivative is never used. Drivers pass it all
 * the same. */
static void keep_operands_of_reductions(Signature *signature, const Analysis *analysis)
{
    FOR_EACH (Function, function, analysis->active)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            const Var *total =
                stmt->kind == STMT_ASSIGN && stmt->facts->is_active ? stmt_assigned(stmt) : NULL;
            if (total && !total->span.line && function->interface && expr_mentions(stmt->value, total))
                stmt_walk_reads(stmt, keep_passive_operand, signature);
        }
}

static bool has_active_port(const Signature *signature)
{
    FOR_EACH (Port, port, signature->ports)
        if (port->has_derivative)
            return true;
    return false;
}

static void report_dropped(const Signature *signature, Diagnostics *diags)
{
    FOR_EACH (Port, port, signature->ports) {
        if (!port->is_named || port->has_derivative)
            continue;
        diag_note(diags, port->var ? port->var->span : signature->head->span, "'%s' gets no derivative: %s",
                  port->name,
                  list_length(port->dependent) ? "no independent influences it"
                                               : "it influences no dependent");
        diag_code(diags, "AD17", signature->head->name);
    }
}

Signature *signature_new(Function *head)
{
    return NEW(Signature, .head = head, .ports = list_new(), .shown = {list_new(), list_new()},
               .dependents = list_new(), .independents = list_new());
}

Signature *signature_fix(Analysis *analysis, const Head *head, const Request *request, Diagnostics *diags)
{
    Signature *signature = signature_new(analysis->head);
    signature->mode = request->mode;
    signature->is_plain = request->is_plain;
    signature->returns_value = request->with_value || request->is_recorded;
    signature->with_value = signature->returns_value || request->runs_in_full;
    signature->is_implied = head && head->is_implied;
    signature->is_literal = (request->fixes_interface && !signature->is_implied) || request->is_all_active;
    signature->is_recorded = request->is_recorded && request->mode == MODE_REVERSE;
    signature->is_wrapped = request->is_matrix;
    signature->spares_dependents =
        (request->hessian || request->is_of_derivative) && request->mode == MODE_TANGENT;
    signature->adds_to_adjoints = request->adds_to_adjoints;
    signature->counts_roundings = request->estimates_error;
    if (!lookup_ports(signature, analysis, head, diags))
        return NULL;
    if (request->is_all_active)
        list_all_reals(signature);
    const List *terminals = signature_terminals(signature, analysis);
    Pool *outer = pool_enter(analysis->pool);
    Map *kills = find_kills(analysis);
    pool_enter(outer);
    find_dead_paths(terminals, map_get(kills, signature->head));
    Activity *activity = activity_new(analysis);
    seed(signature, activity, terminals);
    activity_settle(activity);
    if (request->mode == MODE_REVERSE && forbid_resizing(analysis, terminals))
        return NULL;
    /* A Hessian's source has been checked for its adjoint. */
    if (!signature->is_implied && !request->is_of_derivative &&
        (!request->hessian || request->is_differentiated_again))
        check_call_tree(activity, diags);
    guard_crossings(analysis);
    if (mirror_files(activity) || refuse_lost_derivatives(activity, diags) ||
        refuse_unseedable(signature, terminals, diags) ||
        (request->mode == MODE_REVERSE && refuse_mixed_copies(analysis, diags)) ||
        refuse_hidden_workspaces(terminals, diags))
        return NULL;
    if (!signature->is_implied)
        fix_box_arguments(activity, request->mode);
    keep_active_ports(signature, activity, terminals, kills);
    signature->source_activity = activity;
    signature->source_kills = kills;
    if (!has_active_port(signature)) {
        /* Builds for Tapenade run it on whatever their configuration leaves, and expect it to succeed. */
        signature->is_passive = request->is_tapenade && !signature->is_implied;
        (signature->is_passive ? diag_warning : diag_error)(
            diags, signature->head->span, "nothing in '%s' is active: no dependent depends on an independent",
            signature->head->name);
        diag_help(diags, "check the lists; dependents come first, as in -head '%s(outputs)/(inputs)'",
                  signature->head->name);
        diag_code(diags, "AD06", signature->head->name);
        return signature->is_passive ? signature : NULL;
    }
    if (request->has_context)
        keep_operands_of_reductions(signature, analysis);
    report_dropped(signature, diags);
    return signature;
}

bool is_seed(const Signature *signature, const Terminal *terminal)
{
    return signature->mode == MODE_TANGENT ? terminal->is_independent : terminal->is_dependent;
}

bool needs_arguments_apart(const Signature *signature)
{
    return (signature->mode == MODE_REVERSE && signature->with_value) || signature->is_wrapped;
}

static bool is_declared_restrict(const Object *object)
{
    /* In Fortran only a TARGET can be written under another name. What an owner holds is as its holder. */
    if (object->kind == OBJECT_VARIABLE)
        return (object->var->module || object->var->block) && !object->var->is_target;
    if (object->via && cell_is_owner(object->via))
        return is_declared_restrict(object->via->object);
    const Type *pointer = object->via ? object->via->type : object->var->type;
    return pointer->qualifiers & QUALIFIER_RESTRICT;
}

/* The caller may pass one array twice, with one derivative for both. A promise that it does not covers only
 * what the original writes: the shadows of two arrays that it only reads may still be one. */
static void join_regions(const Signature *signature, const List *terminals)
{
    Cell *primal[HOLDS_POINTER] = {NULL};
    Cell *shadow[HOLDS_POINTER] = {NULL};
    FOR_EACH (Terminal, terminal, terminals) {
        Cell *cell = terminal->cell;
        bool is_private = cell->object->kind == OBJECT_VARIABLE &&
                          (cell->object->var->is_private || cell->object->var->kind != VAR_GLOBAL);
        if (!cell->has_shadow || !cell_is_floating(cell) || is_private ||
            (cell->object->kind != OBJECT_ENTRY && cell->object->kind != OBJECT_VARIABLE))
            continue;
        bool is_promised = is_declared_restrict(cell->object);
        bool is_named_apart =
            is_promised && cell->object->var->kind == VAR_GLOBAL && !terminal->is_independent;
        if ((!is_promised || !cell->is_written) && !is_named_apart)
            cell->shadow_region = shadow[cell->holds] =
                shadow[cell->holds] ? shadow[cell->holds] : cell->region;
        if (!is_promised && !cell->is_apart && !needs_arguments_apart(signature) &&
            list_length(cell->parent->children) == 1)
            cell->region = primal[cell->holds] = primal[cell->holds] ? primal[cell->holds] : cell->region;
    }
}

Activity *signature_activity(const Signature *signature, Analysis *analysis)
{
    const List *terminals = signature_terminals(signature, analysis);
    Activity *activity = activity_new(analysis);
    activity->is_for_reverse = signature->mode == MODE_REVERSE;
    seed(signature, activity, terminals);
    FOR_EACH (Cell, cell, analysis->memory->cells)
        if (cell->object->kind == OBJECT_FOREIGN ||
            (cell->object->kind == OBJECT_ENTRY && cell_is_floating(cell)))
            map_add(activity->barred, cell);
    FOR_EACH (Terminal, terminal, terminals) {
        Cell *cell = terminal->cell;
        bool is_kept = signature->is_literal && terminal->port->is_named &&
                       (terminal->is_independent || terminal->is_dependent);
        if (!(is_kept || map_has(terminal->port->active_paths, terminal->path)) || !cell_is_floating(cell))
            continue;
        map_remove(activity->barred, cell);
        cell->has_shadow = true;
        /* A dependent that is read leaves with the adjoint of its entry value. */
        if (signature->mode == MODE_REVERSE && terminal->is_dependent && cell->object->kind != OBJECT_HEAP &&
            terminal->port->var)
            spread_from(activity->varied, cell->id, TIME_ENTRY);
    }
    FOR_EACH (Cell, cell, analysis->memory->cells) {
        const Port *port =
            cell->object->kind == OBJECT_ENTRY ? signature_port(signature, cell->object->var) : NULL;
        if (cell->holds == HOLDS_POINTER && port && !port->has_derivative)
            map_add(activity->barred, cell);
    }
    activity_settle(activity);
    join_regions(signature, terminals);
    return activity;
}
