#include "storage/replay.h"

/* In expression nodes, for one element of the array that is wanted. */
enum { MOST_WORK = 240, LONGEST_BLOCK = 200 };

typedef struct {
    const Analysis *analysis;
    LoadTest *is_at_hand;
    const void *context;
    Map *addressed;
    const Block *block; /* that declares the arrays */
    int horizon;        /* the last statement that reads the wanted one */
    int work;
    List *arrays;
    Map *writers;
} Search;

static bool is_element(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT;
}

static bool is_slow(const Expr *node, const void *unused)
{
    return op_is_expensive(node, unused) || expr_is_op(node, OP_SQRT) ||
           (expr_is_op(node, OP_DIV) && expr_any(node->operands[1], is_element, NULL));
}

static bool mentions(const Stmt *outer, const Var *array, bool as_target)
{
    FOR_EACH_STMT (stmt, list_of((void *)outer)) {
        bool is_stored = stmt->target && expr_is_place(stmt->target) && place_variable(stmt->target) == array;
        bool is_read = expr_mentions(stmt->value, array) || expr_mentions(stmt->limit, array) ||
                       (!is_stored && expr_mentions(stmt->target, array));
        FOR_EACH (Expr, argument, stmt->arguments)
            is_read |= expr_mentions(argument, array);
        if (as_target ? is_stored : is_read)
            return true;
    }
    return false;
}

/* Whether it does nothing but set each of some elements once, in a way that no branch depends on. */
static bool only_fills(Search *search, const Stmt *writer, const Var *array)
{
    Map *own = map_new();
    FOR_EACH_STMT (stmt, list_of((void *)writer)) {
        if (stmt->var)
            map_add(own, stmt->var);
        if (stmt->kind == STMT_FOR || (stmt->var && type_is_scalar(stmt->var->type)) || stmt->is_linear)
            continue;
        if (stmt->kind != STMT_ASSIGN || expr_any(stmt->value, is_slow, NULL) ||
            (stmt->facts && stmt->facts->steers) ||
            (stmt->target->value
                 ? !map_has(own, stmt->target->var) || expr_mentions(stmt->value, stmt->target->var)
                 : place_variable(stmt->target) != array || !stmt->is_first_store))
            return false;
        search->work += expr_size(stmt->value);
    }
    return search->work <= MOST_WORK;
}

static bool can_replay(Search *search, const Var *array);

typedef struct {
    Search *search;
    const Stmt *stmt;
    int index; /* of the writer */
    bool holds;
} Inputs;

static bool is_declared_in(const Block *block, const Var *var)
{
    FOR_EACH (Stmt, stmt, var ? block : NULL)
        if (stmt->var == var)
            return true;
    return false;
}

static void check_input(Expr **slot, void *context)
{
    Inputs *inputs = context;
    Search *search = inputs->search;
    const Expr *load = *slot;
    if (load->value || !inputs->holds)
        return;
    const Var *var = place_variable(load);
    if (is_declared_in(search->block, var)) {
        inputs->holds = can_replay(search, var);
        return;
    }
    inputs->holds = inputs->stmt->facts && search->is_at_hand(load, inputs->stmt->facts, search->context);
    for (int i = inputs->index; inputs->holds && i <= search->horizon; i++)
        inputs->holds =
            !cells_may_overlap(load->cells, stmt_writes(search->analysis, list_at(search->block, i)));
}

static bool can_replay(Search *search, const Var *array)
{
    if (map_has(search->writers, array))
        return true;
    if (array->type->kind != TYPE_ARRAY || map_has(search->addressed, array))
        return false;
    List *writers = list_new();
    bool is_read = false;
    FOR_EACH (Stmt, writer, search->block) {
        is_read |= mentions(writer, array, false);
        if (!mentions(writer, array, true))
            continue;
        Inputs inputs = {search, NULL, writer_index, !is_read && only_fills(search, writer, array)};
        FOR_EACH_STMT (stmt, list_of(writer)) {
            inputs.stmt = stmt;
            if (!stmt->is_linear)
                stmt_walk_reads(stmt, check_input, &inputs);
        }
        if (!inputs.holds)
            return false;
        list_add(writers, writer);
    }
    list_add(search->arrays, array);
    map_put(search->writers, array, writers);
    return true;
}

List *find_replays(const Analysis *analysis, const Function *function, const List *wanted,
                   LoadTest *is_at_hand, const void *context, Map *writers)
{
    List *arrays = list_new();
    Map *addressed = list_length(wanted) ? addressed_variables(function->body) : NULL;
    FOR_EACH (Stmt, declaration, wanted) {
        const Stmt *parent = declaration->facts->parent;
        const Block *block = parent ? parent->body : function->body;
        if (!declaration->var->is_scratch || list_length(block) > LONGEST_BLOCK ||
            !list_has(block, declaration))
            continue;
        Search search = {
            analysis, is_at_hand, context, addressed, block, .arrays = list_new(), .writers = map_new()};
        FOR_EACH (Stmt, stmt, block)
            search.horizon = mentions(stmt, declaration->var, false) ? stmt_index : search.horizon;
        if (!can_replay(&search, declaration->var))
            continue;
        FOR_EACH (Var, array, search.arrays) {
            Pool *scratch = pool_enter(NULL);
            map_put(writers, array, list_copy(map_get(search.writers, array)));
            pool_enter(scratch);
            list_add_once(arrays, array);
        }
    }
    return arrays;
}
