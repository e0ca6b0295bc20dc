/* How many elements an argument leads to, from the declarations and allocations of the calling routine.
 *
 * Whatever gives a size may change before the call, so each pointer variable or array on the way gets a
 * counter beside it, which is set wherever it is.
 */
#include "ir/arrays.h"
#include "rules/boxes/sites.h"

/* One question. What it adds to the function is kept only if it has an answer. */
typedef struct {
    const Function *function;
    long unit;
    Map *counters; /* by variable */
    Builder opening;
    List *anchors, *settings; /* each setting goes before its anchor */
    bool is_whole;
} Question;

static Expr *as_count(Expr *value)
{
    return expr_convert(&type_offset, value);
}

/* In units; NULL unless that is a whole number. */
static Expr *size_of(const Type *type, long unit)
{
    long bytes = type_bytes(type);
    return bytes && bytes % unit == 0 ? expr_integer(&type_offset, bytes / unit) : NULL;
}

static Expr *product(Expr *a, Expr *b)
{
    return a && b ? expr_binary(OP_MUL, as_count(a), as_count(b)) : NULL;
}

static bool is_unmapped(const Expr *node, const void *arguments)
{
    return node->kind == EXPR_VAR && node->var->kind != VAR_GLOBAL && !map_has((Map *)arguments, node->var);
}

Expr *declared_elements(const Var *parameter, long unit, Map *arguments)
{
    if (!parameter || !list_length(parameter->shape))
        return NULL;
    Expr *count = size_of(parameter->type->element, unit);
    FOR_EACH (Expr, extent, parameter->shape) {
        if (expr_is_number(extent, LENGTH_UNKNOWN) || (arguments && expr_any(extent, is_unmapped, arguments)))
            return NULL;
        Expr *own = expr_copy(extent);
        if (arguments)
            expr_substitute(&own, arguments);
        count = product(count, own);
    }
    return count;
}

static Expr *from_pointer(Question *question, const Expr *pointer);

static Expr *counter_of(Question *question, const Var *var)
{
    Var *counter = emit_let(&question->opening, arena_format("%s_count", var->name), expr_zero(&type_offset));
    map_put(question->counters, var, counter);
    return expr_var(counter);
}

static bool set_before(const Question *question, const Stmt *anchor, const Expr *counter, Expr *count)
{
    if (!count)
        return false;
    list_add(question->anchors, anchor);
    list_add(question->settings,
             emit_assign(&(Builder){list_new(), anchor->span}, expr_copy(counter), count));
    return true;
}

static Expr *given_by(Question *question, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN)
        return from_pointer(question, stmt->value);
    CallKind kind = stmt_call_kind(stmt);
    if (!call_allocates(kind) || kind == CALL_ALLOCATE_THROUGH || stmt_allocation(stmt).kind)
        return NULL;
    return expr_binary(OP_DIV, as_count(allocated_bytes(stmt)), expr_integer(&type_offset, question->unit));
}

static Expr *from_variable(Question *question, const Var *var)
{
    if (map_has(question->counters, var))
        return expr_var(map_get(question->counters, var));
    if (var->kind == VAR_GLOBAL || map_has(addressed_variables(question->function->body), var))
        return NULL;
    List *definitions = list_new();
    FOR_EACH_STMT (stmt, question->function->body)
        if (stmt_assigned(stmt) == var)
            list_add(definitions, stmt);
    Expr *first = var->kind != VAR_PARAMETER ? expr_zero(&type_offset)
                  : var->type->is_single     ? size_of(var->type->element, question->unit)
                                             : declared_elements(var, question->unit, NULL);
    if (!first || (first->kind == EXPR_INTEGER && !list_length(definitions)))
        return first;
    Expr *counter = counter_of(question, var);
    ((Stmt *)list_last(question->opening.block))->value = as_count(first);
    FOR_EACH (Stmt, definition, definitions)
        if (!set_before(question, definition, counter, given_by(question, definition)))
            return NULL;
    return counter;
}

static Expr *of_array(Question *question, const Expr *array)
{
    if (array->type->length != LENGTH_UNKNOWN)
        return size_of(array->type, question->unit);
    FOR_EACH_STMT (stmt, array->kind == EXPR_VAR ? question->function->body : NULL) {
        if (stmt->kind != STMT_DECLARE || stmt->var != array->var || !stmt->value)
            continue;
        Expr *counter = counter_of(question, array->var);
        Expr *count = product(expr_copy(stmt->value), size_of(array->type->element, question->unit));
        return set_before(question, stmt, counter, count) ? counter : NULL;
    }
    return NULL;
}

/* `subscripts` may be NULL, for the first element. */
static Expr *of_described(Question *question, const Expr *array, const Expr *subscripts)
{
    Expr *stride = size_of(array->type->element, question->unit);
    Expr *skipped = expr_zero(&type_offset);
    for (int i = 0; stride && i < array->type->rank; i++) {
        if (subscripts) {
            Expr *steps = expr_binary(OP_SUB, as_count(expr_copy(subscripts->operands[i])),
                                      expr_bound(OP_LOWER, expr_copy(array), i));
            skipped = expr_binary(OP_ADD, skipped, product(steps, expr_copy(stride)));
        }
        stride = product(stride, expr_bound(OP_EXTENT, expr_copy(array), i));
    }
    question->is_whole &= !subscripts;
    return stride ? expr_binary(OP_SUB, stride, skipped) : NULL;
}

/* The rows of an array of arrays follow each other. */
static Expr *from_place(Question *question, const Expr *place)
{
    if (place->kind != EXPR_ELEMENT)
        return place->type->kind == TYPE_ARRAY ? of_array(question, place)
                                               : size_of(place->type, question->unit);
    const Expr *base = place->operands[0];
    const Expr *index = place->operands[1];
    if (base->type->rank)
        return base->type->is_contiguous ? of_described(question, base, index)
                                         : size_of(place->type, question->unit);
    Expr *rest = (type_is_pointer(base->type) ? from_pointer : from_place)(question, base);
    Expr *skipped = product(expr_copy(index), size_of(place->type, question->unit));
    question->is_whole &= expr_is_number(index, 0);
    return rest && skipped ? expr_binary(OP_SUB, rest, skipped) : NULL;
}

static Expr *from_pointer(Question *question, const Expr *pointer)
{
    if (pointer->type->rank)
        return of_described(question, pointer, NULL);
    if (expr_is_op(pointer, OP_CONVERT) && type_is_pointer(pointer->operands[0]->type))
        return from_pointer(question, pointer->operands[0]);
    if (pointer->kind == EXPR_ADDRESS)
        return from_place(question, pointer->operands[0]);
    if (pointer->kind == EXPR_INTEGER)
        return expr_zero(&type_offset);
    if (pointer->type->is_single)
        return size_of(pointer->type->element, question->unit);
    return pointer->kind == EXPR_VAR ? from_variable(question, pointer->var) : NULL;
}

Expr *measure_rest(Measurer *measurer, const Expr *pointer, long unit, bool *is_whole)
{
    const Function *function = measurer->function;
    Question question = {function,   unit,       map_new(), {list_new(), function->span},
                         list_new(), list_new(), true};
    Expr *count = from_pointer(&question, pointer);
    if (!count)
        return NULL;
    list_add_all(measurer->opening, question.opening.block);
    FOR_EACH (Stmt, anchor, question.anchors)
        list_add(map_list(measurer->before, anchor), list_at(question.settings, anchor_index));
    *is_whole = question.is_whole;
    return count;
}

static bool add_settings(Builder *at, Stmt *stmt, void *before)
{
    list_add_all(at->block, map_get(before, stmt));
    return false;
}

void finish_measuring(const Measurer *measurer)
{
    Block *body = measurer->function->body;
    if (map_size(measurer->before))
        block_rewrite(body, add_settings, measurer->before);
    list_add_all(measurer->opening, body);
    list_replace(body, measurer->opening);
}
