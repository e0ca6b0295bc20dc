/* FP-LOOP: see runtime/fixed_point.c for the method.
 *
 * Convergence is judged by the adjoints of all that the loop overwrites, which take in those that the
 * directive lists. The backward sweep notes where they are as it undoes each store.
 */
#include "checkpoint/time_loops.h"

#include "analysis/keep.h"
#include "diff/ruled.h"
#include "ir/runtime.h"
#include "optimise/dead.h"

typedef struct {
    const Checkpointing *checkpointing;
    const TimeLoop *loop;
} Noting;

static bool stores_unknown(const Noting *noting, const Stmt *stmt)
{
    bool is_found = stmt->is_linear && !stmt->target->value && stmt->target->cells;
    FOR_EACH_CELL (cell, is_found ? stmt->target->cells : NULL)
        is_found &= is_state(noting->checkpointing, noting->loop, cell->object);
    return is_found;
}

static void emit_as_undo(Builder *at, const Block *notes, const Stmt *store)
{
    FOR_EACH_STMT (stmt, notes) {
        stmt->facts = store->facts;
        stmt->is_undo = stmt->kind == STMT_CALL;
    }
    list_add_all(at->block, notes);
}

static void note_in_block(const Noting *noting, Block *block, const LoopScope *scope, Builder *before)
{
    Builder at = {list_new()};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        Builder notes = {list_new(), stmt->span};
        int how = stores_unknown(noting, stmt) ? guard_for_adjoints(IS_UNKNOWN, stmt->target->type) : 0;
        if (how && scope && emit_guard_before(&notes, scope, stmt->target, how)) {
            Builder entered = {list_new(), stmt->span};
            emit_if(&entered,
                    expr_binary(OP_LT, expr_copy(scope->loop->value), expr_copy(scope->loop->limit)))
                ->body = notes.block;
            emit_as_undo(before, entered.block, scope->loop);
        } else if (how) {
            emit_guard(&notes, expr_address(expr_copy(stmt->target)), how, expr_sizeof(stmt->target->type));
            emit_as_undo(&at, notes.block, stmt);
        } else if (stmt->kind == STMT_FOR) {
            LoopScope inner = loop_scope(stmt, stmt_writes(noting->checkpointing->analysis, stmt));
            note_in_block(noting, stmt->body, &inner, &at);
        } else if (stmt->body) {
            note_in_block(noting, stmt->body, NULL, NULL);
            note_in_block(noting, stmt->other, NULL, NULL);
        }
        list_add(at.block, stmt);
    }
    if (block)
        list_replace(block, at.block);
}

/* The integers and pointers that a trip changes. */
typedef struct {
    Map *variables;
    List *cells;
} Changes;

/* Shapes no longer change at a fixed point, so what only fits an array to one does not count. */
static void add_changes(const Noting *noting, const Block *block, const Changes *changes)
{
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->is_refit)
            continue;
        add_changes(noting, stmt->body, changes);
        add_changes(noting, stmt->other, changes);
        const List *assigned = stmt->body ? NULL : assigned_variables(stmt);
        FOR_EACH (Var, var, assigned)
            map_add(changes->variables, var);
        Stmt own = {stmt->kind, .is_linear = stmt->is_linear, .target = stmt->target,
                    .facts = defined_callee(stmt) ? NULL : stmt->facts};
        FOR_EACH_CELL (cell, stmt_writes(noting->checkpointing->analysis, &own))
            if (!cell_is_floating(cell) && is_state(noting->checkpointing, noting->loop, cell->object))
                list_add(changes->cells, cell);
    }
}

/* The same trip can be reversed again and again only if each leaves the state where it found it. */
static bool moves_its_state(const Noting *noting)
{
    const Stmt *forward = noting->loop->forward;
    Changes changes = {map_new(), list_new()};
    add_changes(noting, forward->body, &changes);
    add_changes(noting, forward->other, &changes);
    FOR_EACH (Function, callee, noting->checkpointing->analysis->functions)
        if (map_has(noting->loop->callees, callee))
            add_changes(noting, callee->body, &changes);
    Map *variables = map_new();
    map_add(variables, forward->var);
    List *assigned = assigned_variables(forward);
    FOR_EACH (Var, var, assigned)
        if (map_has(changes.variables, var) && !type_is_floating(var->type) && !type_is_aggregate(var->type))
            map_add(variables, var);
    return steers_stores(noting->checkpointing, forward->body, variables, cells_from_list(changes.cells),
                         true);
}

static bool has_state(const Noting *noting, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        if (is_state(noting->checkpointing, noting->loop, cell->object))
            return true;
    return false;
}

/* An adjoint that is not watched could be taken to have converged when it has not. */
static const char *unwatched_unknown(const Noting *noting)
{
    FOR_EACH (Stmt, stmt, noting->loop->statements) {
        if (stmt->is_linear && !stmt->target->value && has_state(noting, stmt->target->cells) &&
            !stores_unknown(noting, stmt))
            return "one assignment may store to its unknowns or to a trip's own memory";
        if (!is_backward_part(stmt) || stmt_ruled(stmt)->rule->message)
            continue;
        const RuledCall *ruled = stmt_ruled(stmt);
        Runs runs;
        FOR_EACH_USE (use, ruled) {
            const RuleOperand *operand = &ruled->rule->operands[use_index];
            if (!use->is_wanted || !operand->is_array || !has_state(noting, use->place->cells))
                continue;
            if (!type_is_floating(use->place->type) || !operand_runs(ruled, use_index, &runs))
                return "a black box overwrites a structure, or an array of unknown extent";
            /* If it only reads it, its adjoint is a sum that never falls. */
            if (ruled->rule->solve && operand->is_read)
                return "a black box may both read and write an argument that outlasts a trip";
        }
    }
    return NULL;
}

const char *prepare_fixed_point(const Checkpointing *checkpointing, TimeLoop *loop)
{
    if (checkpointing->request->directions.stride)
        return "-multi differentiates the iterations themselves";
    find_trip(checkpointing, loop);
    Noting noting = {checkpointing, loop};
    if (loop->obstacle || moves_its_state(&noting))
        return loop->obstacle ? loop->obstacle
                              : "its trips take turns, by a pointer, a subscript or a branch";
    const char *obstacle = unwatched_unknown(&noting);
    if (obstacle)
        return obstacle;
    loop->unknowns = list_lasting(assigned_variables(loop->forward));
    note_in_block(&noting, loop->forward->body, NULL, NULL);
    FOR_EACH (Function, callee, checkpointing->analysis->active)
        if (map_has(loop->callees, callee)) {
            values_build(callee);
            note_in_block(&noting, callee->body, NULL, NULL);
            function_keep(callee);
        }
    return NULL;
}

static void emit_unknown(Builder *at, Expr *adjoint)
{
    emit_call(at, NULL, runtime_function("adjoin_add_unknown"), adjoint, NULL);
}

void iterate_backward(const TimeLoop *loop, Var *steps)
{
    Stmt *backward = loop->backward;
    Map *mentioned = mentioned_variables(backward->body);
    Builder at = {list_new(), backward->span};
    Var *trip = emit_runtime_let(&at, "trip", &type_offset, "adjoin_iterate", expr_var(steps),
                                 expr_number(&type_double, loop->hint->reduction),
                                 expr_number(&type_double, loop->hint->residual));
    Builder done = inside(emit_if(&at, expr_binary(OP_LT, expr_var(trip), expr_zero(&type_offset))));
    emit_jump(&done, STMT_BREAK, backward);
    if (map_has(mentioned, backward->var)) {
        Expr *counter = backward->is_reversed
                            ? expr_binary(OP_ADD, backward->value, expr_var(trip))
                            : expr_binary(OP_SUB, expr_plus(backward->limit, -1), expr_var(trip));
        Map *replacements = map_new();
        map_put(replacements, backward->var,
                expr_var(emit_let(&at, backward->var->name, expr_convert(backward->var->type, counter))));
        block_substitute(backward->body, replacements);
    }
    list_add_all(at.block, backward->body);
    FOR_EACH_STMT (stmt, backward->body)
        map_remove(mentioned, stmt->var);
    FOR_EACH (Var, var, loop->unknowns) {
        if (!var->is_linear || !type_is_floating(var->type) || !map_has(mentioned, var))
            continue;
        emit_unknown(&at, var->type->kind == TYPE_COMPLEX
                              ? expr_op(OP_CREAL, var->type->element, expr_var(var), NULL, NULL)
                              : expr_var(var));
        if (var->type->kind == TYPE_COMPLEX)
            emit_unknown(&at, expr_op(OP_CIMAG, var->type->element, expr_var(var), NULL, NULL));
    }
    *backward = (Stmt){STMT_LOOP, .body = at.block, .other = list_new(), .span = backward->span,
                       .comment = backward->comment};
}
