/* Turns a pointer that a loop steps along into a subscript, so that a loop over iterators is a counted one:
 *
 *     for (; it != end; it = &it[1])          for (i = 0; i != end - it; i++)
 *         sum += *it;                             sum += it[i];
 *                                             it = &it[i];
 */
#include "front/c/dissolve/dissolver.h"

typedef struct {
    Usage usage;
    bool has_changed;
} Indexing;

/* How far a statement moves a pointer; NULL if it sets it in another way. */
static Expr *step_of(const Stmt *stmt, const Var *pointer)
{
    const Expr *place =
        stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_ADDRESS ? stmt->value->operands[0] : NULL;
    return place && place->kind == EXPR_ELEMENT && place->operands[0]->kind == EXPR_VAR &&
                   place->operands[0]->var == pointer
               ? place->operands[1]
               : NULL;
}

/* A jump past the end of the loop would skip the pointer's last move. */
static bool is_cursor(const Stmt *loop, const Var *pointer)
{
    Map *inner = map_new();
    FOR_EACH_STMT (stmt, list_of((void *)loop)) {
        map_add(inner, stmt);
        if ((stmt_assigned(stmt) == pointer && !step_of(stmt, pointer)) || stmt->directive ||
            (stmt->construct && !map_has(inner, stmt->construct)))
            return false;
    }
    return true;
}

typedef struct {
    Var *pointer, *start, *index;
} Cursor;

static Expr *position(const Cursor *cursor)
{
    return expr_address(expr_element(expr_var(cursor->start), expr_var(cursor->index)));
}

static void compare_subscripts(Expr *test, const Cursor *cursor)
{
    for (int side = 0; test && test->kind == EXPR_OP && side < test->count; side++) {
        Expr **own = &test->operands[side];
        if (test->op == OP_AND)
            compare_subscripts(*own, cursor);
        if (op_info(test->op)->form != FORM_COMPARISON || (*own)->kind != EXPR_VAR ||
            (*own)->var != cursor->pointer || test->operands[!side]->kind == EXPR_INTEGER)
            continue;
        test->operands[!side] =
            expr_op(OP_DISTANCE, &type_offset, test->operands[!side], expr_var(cursor->start), NULL);
        *own = expr_var(cursor->index);
    }
}

static void use_subscript(Stmt *loop, const Cursor *cursor, Map *steps)
{
    compare_subscripts(loop->value, cursor);
    FOR_EACH_STMT (stmt, list_of(loop))
        if (stmt_assigned(stmt) == cursor->pointer) {
            stmt->value = expr_binary(OP_ADD, expr_var(cursor->index),
                                      fold_conversion(&type_offset, step_of(stmt, cursor->pointer)));
            stmt->target = expr_var(cursor->index);
            map_count(steps, cursor->index, 1);
        }
    Map *replacements = map_new();
    map_put(replacements, cursor->pointer, position(cursor));
    block_substitute(list_of(loop), replacements);
}

/* What a statement adds to the index of one of the cursors, if that is a constant and its only step. */
static const Expr *sole_step(const Stmt *stmt, Map *steps)
{
    const Var *index = stmt ? stmt_assigned(stmt) : NULL;
    return index && map_has(steps, index) && map_count(steps, index, 0) == 1 && stmt->value->count == 2 &&
                   stmt->value->operands[1]->kind == EXPR_INTEGER
               ? stmt->value
               : NULL;
}

/* Cursors that always move together need only one index. */
static void share_indices(Block *block, Map *steps, Map *replacements)
{
    FOR_EACH_REVERSED (Stmt, stmt, block) {
        const Stmt *before = list_at(block, stmt_index - 1);
        const Expr *own = sole_step(stmt, steps), *other = sole_step(before, steps);
        if (!own || !other || own->op != other->op || !expr_equal(own->operands[1], other->operands[1]))
            continue;
        map_put(replacements, stmt_assigned(before), stmt->target);
        list_remove_at(block, stmt_index - 1);
    }
}

static bool index_loop(Builder *at, Stmt *loop, void *context)
{
    Indexing *indexing = context;
    Builder after = {list_new(), at->span};
    Map *steps = map_new(); /* of each index, counted */
    FOR_EACH_OF (Var, pointer, stmt_is_loop(loop) ? assigned_variables(loop) : NULL) {
        /* Loops over bytes have a pass of their own. */
        if (!type_is_data_pointer(pointer->type) || type_bytes(pointer->type->element) <= 1 ||
            !is_register(&indexing->usage, pointer) || !is_cursor(loop, pointer))
            continue;
        Var *start = emit_let(at, "first", expr_var(pointer));
        Cursor cursor = {pointer, start, emit_let(at, "i", expr_zero(&type_offset))};
        use_subscript(loop, &cursor, steps);
        emit_assign(&after, expr_var(pointer), position(&cursor));
    }
    if (!list_length(after.block))
        return false;
    Map *replacements = map_new();
    share_indices(loop->body, steps, replacements);
    share_indices(loop->other, steps, replacements);
    list_insert(after.block, 0, loop);
    block_substitute(after.block, replacements);
    list_add_all(at->block, after.block);
    indexing->has_changed = true;
    return true;
}

bool index_cursors(Function *function)
{
    if (!block_has_loop(function->body))
        return false;
    Indexing indexing = {usage_in(function, NULL), false};
    block_rewrite(function->body, index_loop, &indexing);
    return indexing.has_changed;
}
