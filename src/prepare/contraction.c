/* Makes a scalar of a local array that only hands each element from one loop to the next, by merging those
 * loops. Code in array style then works an element at a time, with no array to store or to differentiate:
 *
 *     for (i) t[i] = 1;                          for (i) {
 *     for (k)                                        t = 1;
 *         for (i) t[i] *= a[k] + b[i];               for (k) t *= a[k] + b[i];
 *     for (i) sum += t[i];                           sum += t;
 *                                                }
 *
 * The labels of memory are out of date here, so arrays are told apart by their variables alone.
 */
#include "analysis/coverage.h"
#include "base/explanations.h"
#include "optimise/accesses.h"
#include "prepare/prepare.h"

enum { MOST_MERGED = 300, MOST_ARRAYS = 64 };

/* Statements of one block, on their way into one loop over the trips of `model`. */
typedef struct {
    const NamedArray *array;
    Map *addressed;
    const Stmt *model;
    Stmt *merged;
    Block *hoisted; /* goes before it */
    Map *sums;      /* the set of registers from outside that its body assigns */
    Map *mentioned; /* by its body */
    List *between;  /* the statements that were in no loop of those bounds */
    bool is_possible;
} Merger;

typedef struct {
    const Var *array; /* NULL for any */
    List *elements;
} Elements;

static void note_element(Expr **slot, void *context)
{
    const Elements *found = context;
    if ((*slot)->kind == EXPR_ELEMENT && (!found->array || place_variable(*slot) == found->array))
        list_add(found->elements, *slot);
}

static List *elements_in(const Block *block, const Var *array)
{
    Elements found = {array, list_new()};
    block_walk_unshared(block, note_element, &found);
    return found.elements;
}

static bool are_apart_by_trip(const Stmt *loop, const List *elements)
{
    const Expr *first = list_at(elements, 0);
    FOR_EACH (Expr, element, elements)
        if (!expr_identical(element->operands[0], first->operands[0]) ||
            !share_a_dimension(loop, element->operands[1], first->operands[1]))
            return false;
    return first != NULL;
}

static bool goes_through(const Stmt *stmt, const NamedArray *array)
{
    return stmt->kind == STMT_FOR && are_apart_by_trip(stmt, elements_in(stmt->body, array->origin));
}

static bool has_model_bounds(const Merger *merger, const Stmt *loop)
{
    const Stmt *model = merger->model;
    return loop->kind == STMT_FOR && !loop->is_reversed && type_same(loop->var->type, model->var->type) &&
           polynomial_equal(polynomial_of(loop->value), polynomial_of(model->value)) &&
           polynomial_equal(polynomial_of(loop->limit), polynomial_of(model->limit)) &&
           !polynomial_is_unsteady(polynomial_of_trips(loop));
}

/* The variable that alone leads to an element; NULL if there may be another. */
static const Var *owner_of(const Merger *merger, const Expr *element)
{
    const Expr *base = element->operands[0];
    if (base->kind != EXPR_VAR || map_has(merger->addressed, base->var))
        return NULL;
    bool is_alone = base->type->kind == TYPE_ARRAY || (base->value && base->value->kind == VALUE_ENTRY &&
                                                       base->type->qualifiers & QUALIFIER_RESTRICT);
    return is_alone ? base->var : NULL;
}

static bool is_in(const Expr *node, const void *set)
{
    return node->kind == EXPR_VAR && map_has((Map *)set, node->var);
}

static void add_member(Merger *merger, const Stmt *loop, Block *to)
{
    Map *renamed = map_new();
    map_put(renamed, loop->var, merger->merged->var);
    Block *body = block_copy(loop->body, renamed);
    const List *sums = assigned_variables(loop);
    FOR_EACH_STMT (stmt, body) {
        merger->is_possible &= stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE ||
                               stmt->kind == STMT_FOR ||
                               (stmt->kind == STMT_IF && to == merger->merged->body);
        /* A recurrence would keep the other loops from being vectorised. */
        merger->is_possible &= !list_has(sums, stmt_assigned(stmt)) || incremented_operand(stmt);
        FOR_EACH_EXPR (expr, stmt)
            merger->is_possible &= !expr_any(expr, is_in, merger->sums);
    }
    FOR_EACH (Var, sum, sums)
        merger->is_possible &=
            to == merger->merged->body && !map_has(merger->mentioned, sum) && map_add(merger->sums, sum);
    block_walk(body, count_mention, merger->mentioned);
    list_add_all(to, body);
}

static void add_statement(Merger *merger, Stmt *stmt, Block *to)
{
    bool is_outermost = to == merger->merged->body;
    if (has_model_bounds(merger, stmt) &&
        (goes_through(stmt, merger->array) || !stmt_names_array(stmt, merger->array))) {
        add_member(merger, stmt, to);
        return;
    }
    list_add(merger->between, stmt);
    if (!is_outermost || stmt->kind == STMT_FOR)
        stmt_walk(stmt, count_mention, merger->mentioned);
    if (stmt->kind == STMT_FOR && !list_length(assigned_variables(stmt))) {
        Stmt *inner = arena_copy(stmt, sizeof *stmt);
        inner->body = list_new();
        list_add(to, inner);
        FOR_EACH (Stmt, part, stmt->body)
            add_statement(merger, part, inner->body);
        /* A loop that fills a row on each trip had better stay outside, where its rows are vectorised. */
        FOR_EACH_STMT (part, inner->body)
            merger->is_possible &= !expr_mentions(part->target, inner->var);
        return;
    }
    if (stmt->kind == STMT_ASSIGN)
        merger->is_possible &=
            stmt->target->value && !(is_outermost && map_has(merger->mentioned, stmt->target->var));
    else if (stmt->kind == STMT_DECLARE)
        merger->is_possible &= is_outermost || type_is_scalar(stmt->var->type);
    else
        merger->is_possible &= stmt->kind == STMT_BLOCK && !list_length(stmt->body);
    list_add(is_outermost ? merger->hoisted : to, stmt);
}

static bool is_stored_apart(const Merger *merger, const Expr *target, const List *elements)
{
    const Var *owner = target->kind == EXPR_ELEMENT ? owner_of(merger, target) : NULL;
    List *own = list_new();
    if (!owner)
        return false;
    FOR_EACH (Expr, element, elements) {
        const Var *other = owner_of(merger, element);
        if (!other && owner->kind != VAR_LOCAL)
            return false;
        if (other == owner)
            list_add(own, element);
    }
    FOR_EACH (Stmt, stmt, merger->between)
        FOR_EACH_EXPR (expr, stmt)
            if (expr_mentions(expr, owner) || (owner->kind != VAR_LOCAL && reads_memory(expr)))
                return false;
    return are_apart_by_trip(merger->merged, own);
}

static bool keeps_results(const Merger *merger)
{
    FOR_EACH (Stmt, stmt, merger->between)
        if (expr_any(stmt->value, is_in, merger->sums) || expr_any(stmt->limit, is_in, merger->sums))
            return false;
    const List *elements = elements_in(merger->merged->body, NULL);
    FOR_EACH_STMT (stmt, merger->merged->body)
        if (stmt->target && !stmt->target->value && !is_stored_apart(merger, stmt->target, elements))
            return false;
    return true;
}

/* Puts one loop in the place of the statements from `first` to `last`, and returns it; NULL if it can't. */
static Stmt *merge(const NamedArray *array, Map *addressed, Block *block, int first, int last)
{
    Block *statements = list_new();
    for (int i = first; i <= last; i++)
        list_add(statements, list_at(block, i));
    const Stmt *model = list_at(block, first);
    if (block_size(statements) > MOST_MERGED || !goes_through(model, array))
        return NULL;
    if (first == last)
        return list_at(block, first);
    FOR_EACH_STMT (stmt, statements)
        if (stmt->directive)
            return NULL;
    Builder at = {list_new(), model->span};
    Merger merger = {
        array,      addressed,
        model,      emit_for(&at, model->var->name, expr_copy(model->value), expr_copy(model->limit)),
        list_new(), map_new(),
        map_new(),  list_new(),
        true};
    block_walk(at.block, count_mention, merger.mentioned);
    FOR_EACH (Stmt, stmt, statements)
        add_statement(&merger, stmt, merger.merged->body);
    if (!merger.is_possible)
        return NULL;
    /* The labels of a copy can be changed without harm. */
    merger.merged->body = block_copy(merger.merged->body, map_new());
    values_rebuild_loop(merger.merged);
    if (!keeps_results(&merger))
        return NULL;
    FOR_EACH (Stmt, stmt, statements) {
        list_remove_at(block, first);
        if (stmt->kind == STMT_FOR)
            move_comment(stmt, merger.merged);
    }
    list_add(merger.hoisted, merger.merged);
    FOR_EACH (Stmt, stmt, merger.hoisted)
        list_insert(block, first + stmt_index, stmt);
    return merger.merged;
}

typedef struct {
    const Var *array;
    Var *scalar;
} Contraction;

static void use_scalar(Expr **slot, void *context)
{
    const Contraction *contraction = context;
    if ((*slot)->kind == EXPR_ELEMENT && place_variable(*slot) == contraction->array)
        *slot = expr_var(contraction->scalar);
}

static bool is_one_element(const Block *block, const Var *array)
{
    const List *elements = elements_in(block, array);
    const Expr *first = list_at(elements, 0);
    FOR_EACH (Expr, element, elements)
        if (!polynomial_equal(polynomial_of(element->operands[1]), polynomial_of(first->operands[1])))
            return false;
    return first &&
           is_fixed_in(polynomial_of(first->operands[1]), &(Stmt){STMT_BLOCK, .body = (Block *)block});
}

/* Each round takes one dimension. */
static void contract(Function *function, Block *block, const Var *var, Map *addressed)
{
    NamedArray array = {var, map_new()};
    map_add(array.names, var);
    do {
        int first = -1;
        int last = -1;
        FOR_EACH (Stmt, stmt, block)
            if (stmt_names_array(stmt, &array)) {
                first = first < 0 ? stmt_index : first;
                last = stmt_index;
            }
        const Stmt *loop = first < 0 ? NULL : merge(&array, addressed, block, first, last);
        if (!loop)
            return;
        if (first < last)
            values_build(function);
        block = loop->body;
    } while (!is_one_element(block, var));
    Contraction contraction = {var, NEW(Var, var->name, var->type->element, VAR_LOCAL, var->span)};
    block_walk_unshared(block, use_scalar, &contraction);
    list_insert(block, 0, emit_declare(&(Builder){list_new(), var->span}, contraction.scalar));
    explain(var->span, "the loops over '%s' are merged, and it becomes a scalar", var->name);
    values_build(function);
}

static void note_whole(Expr **slot, void *addressed)
{
    if ((*slot)->kind == EXPR_VAR && (*slot)->type->kind == TYPE_ARRAY)
        map_add(addressed, (*slot)->var);
}

static void contract_in(Function *function, Block *block, Map *addressed, int *tries)
{
    const List *statements = list_copy(block);
    FOR_EACH (Stmt, stmt, statements) {
        contract_in(function, stmt->body, addressed, tries);
        contract_in(function, stmt->other, addressed, tries);
    }
    FOR_EACH (Stmt, stmt, statements)
        if (stmt->kind == STMT_DECLARE && stmt->var->type->kind == TYPE_ARRAY &&
            stmt->var->type->element->kind == TYPE_REAL && !map_has(addressed, stmt->var) &&
            ++*tries <= MOST_ARRAYS)
            contract(function, block, stmt->var, addressed);
}

void contract_arrays(Function *function)
{
    Map *addressed = values_build(function)->in_memory;
    FOR_EACH_STMT (stmt, function->body) {
        stmt_walk_reads(stmt, note_whole, addressed);
        if (stmt->target)
            note_whole(&stmt->target, addressed);
    }
    contract_in(function, function->body, addressed, &(int){0});
}
