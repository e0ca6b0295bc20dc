#include "matrix/repeats.h"

#include "analysis/adopted.h"
#include "analysis/ruled.h"
#include "analysis/state.h"
#include "diff/cursor.h"

typedef enum { GUARD_NONE, GUARD_OUTPUT, GUARD_STORE, GUARD_BLOCK } Guard;

/* ---- What one run leaves in the way of the next ---- */

static List *carried_cells(const Analysis *analysis)
{
    Map *read = loaded_cells(analysis, analysis->functions);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            FOR_EACH_CELL (cell, stmt->facts->reads)
                map_add(read, cell);
    List *carried = list_new();
    FOR_EACH (Cell, cell, analysis->memory->cells) {
        const Object *object = cell->object;
        if (cell->holds != HOLDS_CELLS && object->outlives && cell->is_written && map_has(read, cell) &&
            (object->kind == OBJECT_ENTRY ||
             (object->kind == OBJECT_VARIABLE && !ignores_entry_value(analysis->head->origin, object->var))))
            list_add(carried, cell);
    }
    return carried;
}

List *copied_cells(const Analysis *analysis, const List *copied)
{
    List *cells = list_new();
    const List *carried = list_length(copied) ? carried_cells(analysis) : NULL;
    FOR_EACH (Cell, cell, carried)
        if (list_has_text(copied, cell->object->var->name))
            list_add(cells, cell);
    return cells;
}

static bool can_be_copied(const Cell *cell)
{
    const Var *var = cell->object->var;
    return cell->holds != HOLDS_POINTER && cell->parent->type && type_bytes(cell->parent->type) &&
           has_known_extent(cell) && !(var->kind == VAR_GLOBAL && var->is_private) && !var->enclosing;
}

/* Returns the set of cells whose stores are logged. All that go by one name are treated alike. */
static Map *choose_logged(const Analysis *analysis, const Repeats *repeats)
{
    const List *carried = carried_cells(analysis);
    Map *names = map_new_by_text(), *logged = map_new();
    FOR_EACH (Cell, cell, carried)
        if (!can_be_copied(cell))
            map_add(names, cell->object->var->name);
    FOR_EACH (Cell, cell, carried) {
        Var *var = cell->object->var;
        bool is_whole = cell->object->kind == OBJECT_VARIABLE && type_bytes(var->type) &&
                        !type_contains(var->type, type_is_pointer);
        if (!map_has(names, var->name))
            list_add(repeats->copied, var->name);
        else if (is_whole)
            list_add_once(repeats->logged_whole, var);
        else
            map_add(logged, cell);
    }
    return logged;
}

/* ---- What each statement needs ---- */

static bool has_effect(const Stmt *call)
{
    if (call->facts->ruled)
        return !call->facts->ruled->rule->is_pure;
    bool is_effect = call->facts->may_call_unknown;
    FOR_EACH (Function, callee, call->facts->callees) {
        CallKind kind = call_kind(callee);
        is_effect |= (kind == CALL_UNKNOWN || (kind >= CALL_OPEN && kind < CALL_VA_START)) &&
                     !callee->is_stateless && !callee->is_noreturn && !is_free_of_effects(callee);
    }
    return is_effect;
}

/* Whether the program sees nothing of what it does. */
static bool is_output(const Stmt *call)
{
    const StmtFacts *facts = call->facts;
    if (call->target || !stmt_callee(call) || facts->ruled || list_length(facts->callbacks))
        return false;
    bool is_seen = false;
    for (int kind = 0; kind < 2 && stmt_call_kind(call) != CALL_PRINT; kind++)
        FOR_EACH_CELL (cell, kind ? facts->clobbers : facts->writes)
            is_seen |= cell->object->kind != OBJECT_FOREIGN;
    return !is_seen;
}

/* NULL if none is. */
static const Cell *logged_among(Map *logged, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (map_has(logged, cell))
            return cell;
    return NULL;
}

/* A pointer's shadows and the heap would have to follow it back, and what the head makes may be gone by then.
 */
static bool can_be_logged(const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (cell->holds == HOLDS_POINTER || !cell->object->outlives || cell->object->kind == OBJECT_HEAP)
            return false;
    return true;
}

static Guard obstruct(Repeats *repeats, const Stmt *stmt, const Cell *cell)
{
    if (!repeats->obstacle) {
        repeats->obstacle =
            cell ? arena_format("what this does to '%s' cannot be undone", cell->object->var->name)
                 : "this call has effects";
        repeats->span = stmt->span;
    }
    return GUARD_NONE;
}

static Guard guard_for(Repeats *repeats, Map *logged, const Stmt *stmt)
{
    const StmtFacts *facts = stmt->facts;
    if (stmt->kind == STMT_CALL && has_effect(stmt))
        return is_output(stmt) ? GUARD_OUTPUT : obstruct(repeats, stmt, NULL);
    const Cell *cell = logged_among(logged, facts->clobbers);
    if (cell)
        return obstruct(repeats, stmt, cell);
    cell = logged_among(logged, facts->writes);
    if (cell) {
        CallKind kind = stmt_call_kind(stmt);
        bool is_block = kind >= CALL_COPY && kind <= CALL_FILL && can_be_logged(facts->writes);
        return is_block ? GUARD_BLOCK : obstruct(repeats, stmt, cell);
    }
    const Expr *target = stmt->target;
    cell = target && !target->value ? logged_among(logged, target->cells) : NULL;
    if (cell && (!can_be_logged(target->cells) || (target->kind == EXPR_FIELD && target->field->bits)))
        return obstruct(repeats, stmt, cell);
    return cell ? GUARD_STORE : GUARD_NONE;
}

/* What comes just before the program ends happens once anyway. */
static void plan_block(Repeats *repeats, Map *logged, const Block *block)
{
    const Stmt *last = list_last(block);
    FOR_EACH (Stmt, stmt, last && stmt_callee(last) && stmt_callee(last)->is_noreturn ? NULL : block) {
        plan_block(repeats, logged, stmt->body);
        plan_block(repeats, logged, stmt->other);
        Guard guard = stmt->facts ? guard_for(repeats, logged, stmt) : GUARD_NONE;
        if (guard)
            map_put(repeats->guarded, stmt, GINT_TO_POINTER(guard));
    }
}

Repeats plan_repeats(const Analysis *analysis)
{
    Repeats repeats = {.copied = list_new(),
                       .guarded = map_new(),
                       .logged_whole = list_new(),
                       .changed = list_new(),
                       .head = analysis->head};
    Map *logged = choose_logged(analysis, &repeats);
    FOR_EACH (Function, function, analysis->functions) {
        int before = map_size(repeats.guarded);
        plan_block(&repeats, logged, function->body);
        if (map_size(repeats.guarded) > before ||
            (function == analysis->head && list_length(repeats.logged_whole)))
            list_add(repeats.changed, function);
    }
    return repeats;
}

/* ---- The guards ---- */

typedef struct {
    Map *guarded;
    Var *is_repeating;
} Guarding;

static Builder in_first_pass(Builder *at, const Guarding *guarding)
{
    return inside(emit_if(at, expr_not(expr_var(guarding->is_repeating))));
}

static void emit_logging(Builder at, Expr *start, Expr *bytes)
{
    emit_call(&at, NULL, adopted_routine("adjoin_keep_old", ADOPTED_NONE, NULL), start, bytes, NULL);
}

static bool guard_statement(Builder *at, Stmt *stmt, void *context)
{
    const Guarding *guarding = context;
    Guard guard = (Guard)GPOINTER_TO_INT(map_get(guarding->guarded, stmt));
    if (!guard)
        return false;
    Builder first = in_first_pass(at, guarding);
    if (guard == GUARD_OUTPUT)
        list_add(first.block, stmt);
    else if (guard == GUARD_STORE)
        emit_logging(first, expr_address(expr_copy(stmt->target)), expr_sizeof(stmt->target->type));
    else
        emit_logging(first, copy_of_argument(stmt, 0), expr_copy(list_last(stmt->arguments)));
    return guard == GUARD_OUTPUT;
}

void make_repeatable(const Repeats *repeats)
{
    FOR_EACH (Function, function, repeats->changed) {
        Builder opening = {list_new(), function->span};
        Guarding guarding = {repeats->guarded,
                             emit_declare(&opening, var_new("is_repeating", &type_int))->var};
        emit_call(&opening, expr_var(guarding.is_repeating),
                  adopted_routine("adjoin_is_repeating", ADOPTED_NONE, NULL), NULL);
        FOR_EACH (Var, var, function == repeats->head ? repeats->logged_whole : NULL) {
            Expr *first = expr_var(var);
            while (first->type->kind == TYPE_ARRAY)
                first = expr_element(first, expr_zero(&type_int));
            emit_logging(in_first_pass(&opening, &guarding), expr_address(first), expr_sizeof(var->type));
        }
        block_rewrite(function->body, guard_statement, &guarding);
        list_add_all(opening.block, function->body);
        function->body = opening.block;
        function->has_directives = true;
    }
}
