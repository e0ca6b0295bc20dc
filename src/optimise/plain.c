#include "optimise/plain.h"

#include "analysis/memory.h"
#include "optimise/accesses.h"

typedef struct {
    const CellSet *cells;
    bool is_unknown; /* it calls a routine without source, or itself */
} Footprint;

static void add_cells(Expr **slot, void *sets)
{
    if (expr_is_place(*slot) && !(*slot)->value && (*slot)->cells)
        list_add(sets, (void *)(*slot)->cells);
}

/* The memory that a function and its callees touch. */
static const Footprint *footprint_of(Map *footprints, const Function *function)
{
    Footprint *footprint = map_get(footprints, function);
    if (footprint)
        return footprint;
    footprint = NEW(Footprint, .is_unknown = true);
    map_put(footprints, function, footprint);
    bool is_unknown = !function->body;
    List *sets = list_new();
    FOR_EACH_STMT (stmt, function->body) {
        stmt_walk_unshared(stmt, add_cells, sets);
        const Footprint *inner = stmt_callee(stmt) ? footprint_of(footprints, stmt_callee(stmt)) : NULL;
        is_unknown |= stmt->kind == STMT_CALL && (!inner || inner->is_unknown);
        list_add(sets, inner ? (void *)inner->cells : NULL);
    }
    *footprint = (Footprint){cells_union_all(sets), is_unknown};
    return footprint;
}

/* Takes over `place = result;`, if that is all that the result is for. */
static bool take_copy(Expr **result, Stmt *copy, Map *mentions, Map *gone)
{
    const Var *var = *result && (*result)->kind == EXPR_VAR ? (*result)->var : NULL;
    if (!var || copy->value->kind != EXPR_VAR || copy->value->var != var ||
        map_count(mentions, var, 0) != 2 || !type_is_floating(var->type))
        return false;
    map_add(gone, var);
    map_add(gone, copy);
    *result = copy->target;
    return true;
}

static void deliver_results(const Block *block, Map *footprints, Map *mentions, Map *gone)
{
    Stmt *call = NULL;
    FOR_EACH (Stmt, stmt, block) {
        deliver_results(stmt->body, footprints, mentions, gone);
        deliver_results(stmt->other, footprints, mentions, gone);
        const Footprint *footprint =
            call && stmt->kind == STMT_ASSIGN ? footprint_of(footprints, stmt_callee(call)) : NULL;
        if (!footprint || footprint->is_unknown || stmt->target->value || !stmt->target->cells ||
            place_reads_memory(stmt->target) || cells_may_overlap(stmt->target->cells, footprint->cells) ||
            !(take_copy(&call->target, stmt, mentions, gone) ||
              take_copy(&call->shadow, stmt, mentions, gone)))
            call = stmt_callee(stmt) && stmt_callee(stmt)->origin ? stmt : NULL;
    }
}

static bool respell(Builder *at, Stmt *stmt, void *gone)
{
    if (map_has(gone, stmt) || (stmt->kind == STMT_DECLARE && map_has(gone, stmt->var)))
        return true;
    bool is_increment = stmt->kind == STMT_ASSIGN && stmt->value->count == 2 &&
                        incremented_operand(stmt) == &stmt->value->operands[0];
    Expr *term = is_increment ? stmt->value->operands[1] : NULL;
    if (!term || !(expr_is_op(term, OP_STRONG_MUL) || expr_is_op(term, OP_STRONG_DIV)) ||
        !expr_is_place(term->operands[0]))
        return false;
    term->op = term->op == OP_STRONG_MUL ? OP_MUL : OP_DIV;
    /* Fortran spells a choice as statements, and the guard must hold just one to be known again. */
    if (expr_any(term->operands[1], op_is_lazy, NULL))
        term->operands[1] = expr_var(emit_let(at, "slope", term->operands[1]));
    Stmt *guard =
        emit_if(at, expr_binary(OP_NE, expr_copy(term->operands[0]), expr_zero(term->operands[0]->type)));
    move_comment(stmt, guard);
    list_add(guard->body, stmt);
    return true;
}

void spell_plainly(const List *functions)
{
    Map *footprints = map_new();
    FOR_EACH (Function, function, functions) {
        Map *mentions = map_new();
        Map *gone = map_new();
        block_walk(function->body, count_mention, mentions);
        deliver_results(function->body, footprints, mentions, gone);
        block_rewrite(function->body, respell, gone);
    }
}
