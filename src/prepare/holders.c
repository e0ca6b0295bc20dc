/* Loads each owner or described pointer once, before a loop that leaves it alone, if anything else may change
 * it. The backward sweep then needs one record of it, not one for every element that is reached through it.
 */
#include "analysis/affine.h"
#include "prepare/prepare.h"

typedef struct {
    const Analysis *analysis;
    bool has_changed;
    /* For the loop at hand. */
    LoopScope scope;
    Builder before;
    bool is_sure; /* the statement runs on every trip of a STMT_FOR */
    List *places, *variables;
} Hoisting;

static bool is_changing_holder(const Expr *place)
{
    bool is_written = false;
    bool is_holder = expr_is_place(place) && !place->value &&
                     (type_is_described(place->type) || type_is_owner(place->type));
    FOR_EACH_CELL (cell, is_holder ? place->cells : NULL)
        is_written |= cell->is_written;
    return is_written;
}

/* Whether a place is there whatever the loop does. */
static bool is_always_there(const Expr *place)
{
    while (place->kind == EXPR_FIELD)
        place = place->operands[0];
    const Expr *pointer = place->kind == EXPR_ELEMENT && place->is_dereference ? place->operands[0] : NULL;
    return place->kind == EXPR_VAR ||
           (pointer && pointer->kind == EXPR_VAR && pointer->var->kind == VAR_PARAMETER &&
            !pointer->var->is_optional && (pointer->type->is_single || pointer->type->is_polymorphic));
}

static Var *variable_for(Hoisting *hoisting, const Expr *place)
{
    FOR_EACH (Expr, known, hoisting->places)
        if (expr_identical(known, place))
            return list_at(hoisting->variables, known_index);
    if (!(is_always_there(place) || hoisting->is_sure) || !is_loop_invariant(&hoisting->scope, place))
        return NULL;
    const Stmt *loop = hoisting->scope.loop;
    Expr *value = expr_copy(place);
    if (!is_always_there(place))
        value = expr_select(expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)), value,
                            expr_zero(place->type));
    const Expr *named = place;
    while (named->kind == EXPR_ELEMENT)
        named = named->operands[0];
    const char *name = named->kind == EXPR_FIELD ? named->field->name
                       : named->kind == EXPR_VAR ? named->var->name
                                                 : "array";
    list_add(hoisting->places, place);
    list_add(hoisting->variables, emit_let(&hoisting->before, arena_format("%s_now", name), value));
    return list_last(hoisting->variables);
}

/* Whether it reaches an element, or a bound, through a holder that is its operand 0. */
static bool uses_changing_holder(const Expr *expr)
{
    bool is_bound = expr_is_op(expr, OP_LOWER) || expr_is_op(expr, OP_UPPER) || expr_is_op(expr, OP_EXTENT);
    return (expr->kind == EXPR_ELEMENT || is_bound) && is_changing_holder(expr->operands[0]);
}

static void hoist_within(Hoisting *hoisting, Expr *expr)
{
    bool is_lazy = op_is_lazy(expr, NULL);
    bool was_sure = hoisting->is_sure;
    for (int i = 0; i < expr->count; i++) {
        Expr *operand = expr->operands[i];
        hoisting->is_sure = was_sure && !(is_lazy && i > 0);
        Var *var = i == 0 && uses_changing_holder(expr) ? variable_for(hoisting, operand) : NULL;
        if (var) {
            /* The label keeps the loops inside from taking it for memory. */
            expr->operands[i] = expr_var(var);
            expr->operands[i]->value = NEW(Value, .kind = VALUE_MERGED, .var = var);
            hoisting->has_changed = true;
        } else {
            hoist_within(hoisting, operand);
        }
    }
    hoisting->is_sure = was_sure;
}

static void find_holder(Expr **slot, void *is_found)
{
    *(bool *)is_found |= uses_changing_holder(*slot);
}

static void hoist_from(Hoisting *hoisting, Block *before, const Stmt *loop)
{
    bool has_holder = false;
    bool is_active = false;
    block_walk_unshared(loop->body, find_holder, &has_holder);
    FOR_EACH_STMT (stmt, has_holder ? loop->body : NULL)
        is_active |= stmt->facts && stmt->facts->is_active;
    if (!is_active)
        return;
    hoisting->scope = loop_scope(loop, stmt_writes(hoisting->analysis, loop));
    hoisting->before = (Builder){before, loop->span};
    hoisting->places = list_new();
    hoisting->variables = list_new();
    bool runs_through = loop->kind == STMT_FOR && !stmt_is_cut_short(loop);
    FOR_EACH_STMT (stmt, loop->body) {
        hoisting->is_sure = runs_through && stmt->facts && stmt->facts->parent == loop;
        if (stmt->target)
            hoist_within(hoisting, stmt->target);
        if (stmt->value)
            hoist_within(hoisting, stmt->value);
    }
}

/* Outer loops come first, so that a load moves as far out as it can. */
static void hoist_in_block(Hoisting *hoisting, Block *block)
{
    List *statements = list_copy(block);
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, statements) {
        if (stmt_is_loop(stmt))
            hoist_from(hoisting, block, stmt);
        if (stmt->body)
            hoist_in_block(hoisting, stmt->body);
        if (stmt->other)
            hoist_in_block(hoisting, stmt->other);
        list_add(block, stmt);
    }
}

bool hoist_holders(const Analysis *analysis, Function *function)
{
    Hoisting hoisting = {analysis};
    bool has_holder = false;
    block_walk_unshared(function->body, find_holder, &has_holder);
    if (has_holder)
        hoist_in_block(&hoisting, function->body);
    return hoisting.has_changed;
}
