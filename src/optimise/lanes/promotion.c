/* An element of a trip's own array that an innermost loop stays at is kept in a register while the loop runs.
 * A compiler can't see that the arrays are apart, so it would load and store a vector on every trip. */
#include "diff/shadows.h"
#include "optimise/lanes/nest.h"

enum { MOST_PROMOTED = 6 };

typedef struct {
    const Nest *nest;
    List *places; /* of Expr: every access to an own array */
    Map *stored;  /* the set of those that are written */
} Survey;

static void note_place(Expr **slot, void *context)
{
    const Survey *survey = context;
    if (is_own_place(survey->nest, *slot))
        list_add(survey->places, *slot);
}

static void note_address(Expr **slot, void *places)
{
    if ((*slot)->kind == EXPR_ADDRESS)
        list_add(places, (*slot)->operands[0]);
}

static bool is_among(const List *places, const Expr *place)
{
    FOR_EACH (Expr, known, places)
        if (expr_identical(known, place))
            return true;
    return false;
}

static bool may_be_one_array(const Expr *a, const Expr *b)
{
    const Var *first = expr_uncast(a->operands[0])->var;
    const Var *second = expr_uncast(b->operands[0])->var;
    if (first == second || (!type_is_pointer(first->type) && !type_is_pointer(second->type)))
        return first == second;
    return is_shadow(a) == is_shadow(b) &&
           (!a->cells || !b->cells ? !a->cells && !b->cells : cells_may_overlap(a->cells, b->cells));
}

static bool is_left_alone(const Survey *survey, const Expr *place, bool *is_stored)
{
    bool has_company = false;
    bool has_store = false;
    FOR_EACH (Expr, other, survey->places) {
        bool is_same = expr_identical(place, other);
        has_company |= !is_same && may_be_one_array(place, other);
        has_store |= map_has(survey->stored, other) && may_be_one_array(place, other);
    }
    *is_stored = has_store;
    return !has_company || !has_store;
}

typedef struct {
    const Expr *place;
    Var *var;
} Promotion;

static void replace_place(Expr **slot, void *context)
{
    const Promotion *promotion = context;
    if (expr_identical(*slot, promotion->place))
        *slot = expr_var(promotion->var);
}

static bool promote_in(Builder *at, Stmt *loop, void *context)
{
    const Nest *nest = context;
    if (loop->kind != STMT_FOR || map_has(nest->varying, loop->var))
        return false;
    Survey survey = {nest, list_new(), map_new()};
    List *sure = list_new();
    FOR_EACH (Stmt, outer, loop->body) {
        if (!outer->body && !expr_any(outer->value, op_is_lazy, NULL))
            stmt_walk(outer, note_place, &(Survey){nest, sure});
        FOR_EACH_STMT (stmt, list_of(outer)) {
            if (stmt_is_loop(stmt) || stmt->kind == STMT_CALL)
                return false;
            stmt_walk(stmt, note_place, &survey);
            map_add(survey.stored, stmt->target);
        }
    }
    LoopScope scope = loop_scope(loop, NULL);
    Builder before = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    List *promoted = list_new();
    /* A pointer that is set to an element leads to its neighbours too, so it can't be set to a register. */
    List *addressed = list_new();
    block_walk(loop->body, note_address, addressed);
    FOR_EACH (Expr, place, sure) {
        bool is_stored = false;
        bool is_new = list_length(promoted) < MOST_PROMOTED && !is_among(promoted, place);
        if (!is_new || is_among(addressed, place) || is_varying(nest, place->operands[1]) ||
            place_reads_memory(place) || !is_loop_invariant(&scope, expr_address(expr_copy(place))) ||
            !is_left_alone(&survey, place, &is_stored))
            continue;
        Var *var = emit_let(&before, place_name(place), expr_copy(place));
        var->is_linear = is_shadow(place);
        map_add(nest->varying, var);
        map_add(nest->inner, var);
        if (is_stored)
            emit_assign(&after, expr_copy(place), expr_var(var));
        list_add(promoted, place);
        block_walk(loop->body, replace_place, &(Promotion){place, var});
    }
    if (!list_length(promoted))
        return false;
    Stmt *entered = emit_if(at, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)));
    list_add_all(entered->body, before.block);
    list_add(entered->body, loop);
    list_add_all(entered->body, after.block);
    return true;
}

void promote_elements(const Nest *nest, const Stmt *loop)
{
    block_rewrite(loop->body, promote_in, (void *)nest);
}
