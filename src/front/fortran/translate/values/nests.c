/* Loops and branches to emit into. Each has a cleanup of its own, so a temporary lasts one trip. */
#include "front/fortran/translate/values/values.h"

Nest enter(Translator *t, Block *block)
{
    Nest outer = {t->at, open_cleanup(t)};
    t->at.block = block;
    return outer;
}

void leave(Translator *t, Nest outer)
{
    close_cleanup(t, outer.cleanup);
    t->at = outer.at;
}

Nest enter_if(Translator *t, Expr *condition)
{
    if (condition && condition->kind != EXPR_INTEGER)
        return enter(t, emit_if(&t->at, condition)->body);
    return enter(t, !condition || condition->integer ? t->at.block : list_new());
}

Nest enter_deferred(Translator *t)
{
    Builder at = {list_new(), t->at.span};
    Stmt *block = emit(&at, STMT_BLOCK);
    list_insert(t->cleanup, 0, block);
    return enter(t, block->body);
}

static bool is_in_memory(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT || node->kind == EXPR_FIELD;
}

static Expr *loop_bound(Translator *t, const char *name, const Expr *bound)
{
    Expr *copy = expr_copy(bound);
    return expr_any(copy, is_in_memory, NULL) ? expr_var(emit_let(&t->at, name, copy)) : copy;
}

/* Leaves `t` inside the loop, and returns its counter. */
static Expr *descend(Translator *t, const char *name, const Expr *first, const Expr *trips, bool is_reversed)
{
    if (trips->kind == EXPR_INTEGER && trips->integer <= 0)
        t->at.block = list_new();
    Expr *start = loop_bound(t, "first", first);
    Expr *limit = index_plus(loop_bound(t, "last", index_plus(index_add(first, trips), -1)), 1);
    Stmt *loop = emit_for(&t->at, name, start, expr_convert(type_common(start->type, limit->type), limit));
    loop->is_reversed = is_reversed;
    t->at.block = loop->body;
    return expr_var(loop->var);
}

static Expr *descend_dimension(Translator *t, const Array *array, int dimension, const char *name,
                               bool is_reversed)
{
    const Expr *origin = array->origin[dimension] ? array->origin[dimension] : index_constant(1);
    const Expr *extent = array->extent[dimension];
    if (!extent)
        refuse(t, t->at.span, "give the last subscript an upper bound",
               "the size of this array is not known");
    if (!extent || expr_is_number(extent, 1))
        return index_constant(0);
    return index_subtract(descend(t, name, origin, extent, is_reversed), origin);
}

Nest enter_dimension(Translator *t, const Array *array, int dimension, const char *counter,
                     Position *position)
{
    Nest outer = enter(t, t->at.block);
    position->at[dimension] = descend_dimension(t, array, dimension, counter, false);
    return outer;
}

Nest enter_elements(Translator *t, const Array *array, unsigned reversed, Position *position)
{
    static const char *const counters[] = {"i", "j", "k", "l"};
    Nest outer = enter(t, t->at.block);
    position->is_interior = false;
    for (int d = array->rank - 1; d >= 0; d--)
        position->at[d] = descend_dimension(t, array, d, counters[MIN(d, 3)], reversed >> d & 1);
    return outer;
}

LoopIndex *counter_of(Translator *t, const Node *control)
{
    Expr *first = steadied(t, translate_integer(t, control->a));
    Expr *last = steadied(t, translate_integer(t, control->b));
    Expr *stride = control->c ? steadied(t, translate_integer(t, control->c)) : index_constant(1);
    return NEW(LoopIndex, control->d->symbol, first, stride, index_trips(first, last, stride));
}

void bind_counter(Translator *t, LoopIndex *counter, Expr *index, bool is_passed)
{
    const Symbol *variable = counter->variable;
    index = expr_convert(element_type(t, variable->type), index);
    if (is_passed || index->kind != EXPR_VAR)
        index = expr_var(emit_let(&t->at, variable->name, index));
    counter->hidden = map_get(t->storage, variable);
    map_put(t->storage, variable, NEW(Storage, .type = variable->type, .place = index));
}

void unbind_counter(Translator *t, const LoopIndex *counter)
{
    if (counter->hidden)
        map_put(t->storage, counter->variable, counter->hidden);
    else
        map_remove(t->storage, counter->variable);
}

Nest enter_counter(Translator *t, LoopIndex *counter, bool is_passed, Expr **trip)
{
    Nest outer = enter(t, t->at.block);
    Expr *index;
    if (expr_is_number(counter->stride, 1)) {
        index = descend(t, counter->variable->name, counter->first, counter->trips, false);
        *trip = index_subtract(index, counter->first);
    } else {
        *trip = descend(t, "trip", index_constant(0), counter->trips, false);
        index = index_add(counter->first, index_multiply(counter->stride, *trip));
    }
    bind_counter(t, counter, index, is_passed);
    return outer;
}

void leave_counter(Translator *t, const LoopIndex *counter, Nest outer)
{
    unbind_counter(t, counter);
    leave(t, outer);
}

Nest enter_aside(Translator *t)
{
    return enter(t, list_new());
}

Deferred leave_aside(Translator *t, Nest outer, Expr *value)
{
    Deferred deferred = {t->at.block, list_new(), value};
    t->at.block = deferred.cleanup;
    leave(t, outer);
    return deferred;
}

bool needs_statements(const Deferred *deferred)
{
    return list_length(deferred->block) || list_length(deferred->cleanup);
}

static void emit_choice(Translator *t, Block *block, const DataType *type, const Expr *result,
                        const Deferred *choice)
{
    Nest outer = enter(t, block);
    list_add_all(block, choice->block);
    emit_copy(t, type, expr_copy(result), choice->value, COPY_CLONE);
    list_add_all(block, choice->cleanup);
    leave(t, outer);
}

Expr *choose(Translator *t, const DataType *type, Expr *condition, Deferred chosen, Deferred otherwise)
{
    const Type *scalar = element_type(t, type);
    if (type_is_scalar(scalar) && !needs_statements(&chosen) && !needs_statements(&otherwise)) {
        chosen.value = expr_convert(scalar, chosen.value);
        otherwise.value = expr_convert(scalar, otherwise.value);
        if (condition->kind == EXPR_INTEGER)
            return condition->integer ? chosen.value : otherwise.value;
        return expr_op(OP_SELECT, scalar, condition, chosen.value, otherwise.value);
    }
    Expr *result = element_at(t, temporary_like(t, "chosen", type, new_array(type, 0, NULL, NULL)), NULL);
    Stmt *branch = emit_if(&t->at, condition);
    emit_choice(t, branch->body, type, result, &chosen);
    emit_choice(t, branch->other, type, result, &otherwise);
    return result;
}
