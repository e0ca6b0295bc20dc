/* FORALL. Each statement reads for every index before it stores for any. Where no trip touches what another
 * stores, that is the same as one loop nest; otherwise the values wait in a buffer. */
#include "front/fortran/translate/values/values.h"

/* Values with one slot for each trip of a nest, in the order of the trips. */
typedef struct {
    const Array *slots;
    Var *cursor; /* NULL if the trips' numbers are the position */
} Buffer;

/* The header of one FORALL. */
typedef struct Level {
    const struct Level *outer;
    const Statement *statement;
    List *counters; /* NULL in a nested one, whose bounds are evaluated on each pass */
    Buffer mask;    /* has no slots unless the mask has been stored */
    bool ignores_mask;
} Level;

/* ---- Dependence ---- */

/* Whether different values of the index give different values of the subscript. */
static bool separates(const Node *subscript, const Symbol *index)
{
    if (subscript->kind == NODE_BINARY && (!strcmp(subscript->text, "+") || !strcmp(subscript->text, "-")))
        return separates(subscript->a, index) && subscript->b->kind == NODE_INTEGER;
    return node_is_variable(subscript, index);
}

static bool share_index(const Node *a, const Node *b, const Symbol *index)
{
    if (!a || !b || a->kind != b->kind || a->symbol != b->symbol || !node_is_selection(a))
        return false;
    FOR_EACH (Node, subscript, a->kind == NODE_SUBSCRIPT ? a->items : NULL)
        if (separates(subscript, index) && node_equal(subscript, list_at(b->items, subscript_index)) &&
            node_equal(a->a, b->a))
            return true;
    return !is_behind_pointer(a) && share_index(a->a, b->a, index);
}

typedef struct {
    const Node *target;
    const List *indices; /* of Symbol */
} Store;

/* Whether the expression may read what another trip stores. */
static bool crosses_trips(const Node *node, const Store *store)
{
    if (!node || (node->kind == NODE_INTRINSIC && !may_read(node, store->target)))
        return false;
    if (node_is_selection(node)) {
        bool is_same_trip = true;
        FOR_EACH (Symbol, index, store->indices)
            is_same_trip &= share_index(node, store->target, index);
        is_same_trip |= node_equal(node, store->target);
        return (!is_same_trip && may_overlap(node, store->target)) ||
               subscripts_may_read(node, store->target);
    }
    FOR_EACH (Node, item, node->items)
        if (crosses_trips(item, store))
            return true;
    return (node->kind == NODE_CALL && callee_may_read(node, store->target)) ||
           crosses_trips(node->a, store) || crosses_trips(node->b, store) || crosses_trips(node->c, store);
}

/* What a statement assigns; NULL for a construct. */
static const Node *target_of(const Statement *statement)
{
    if (statement->kind == STATEMENT_CALL)
        return list_at(statement->a->items, 0);
    return statement->kind == STATEMENT_ASSIGN || statement->kind == STATEMENT_POINT ? statement->a : NULL;
}

static List *indices_of(const Level *level)
{
    List *indices = level->outer ? indices_of(level->outer) : list_new();
    FOR_EACH (Node, control, level->statement->items)
        list_add(indices, control->d->symbol);
    return indices;
}

/* Whether the statement can run whole on one trip of the level after another. */
static bool is_independent(const Level *level, const Statement *outermost)
{
    const List *statements = statements_within(outermost);
    Store store = {.indices = indices_of(level)};
    FOR_EACH (Statement, writer, statements) {
        store.target = target_of(writer);
        FOR_EACH (Statement, reader, store.target ? statements : NULL) {
            if (crosses_trips(reader->a, &store) || crosses_trips(reader->b, &store))
                return false;
            FOR_EACH (Node, control, reader == level->statement ? NULL : reader->items)
                if (crosses_trips(control, &store))
                    return false;
        }
    }
    return true;
}

static bool is_changed_by(const Node *expression, const Statement *construct)
{
    const List *statements = statements_within(construct);
    FOR_EACH (Statement, writer, statements)
        if (target_of(writer) && may_read(expression, target_of(writer)))
            return true;
    return false;
}

/* ---- Passes over the trips ---- */

typedef void TripEmitter(Translator *t, const Position *trips, void *context);

typedef struct {
    const Level *level;
    TripEmitter *emitter;
    void *context;
} Pass;

static Expr *next_slot(Translator *t, const Buffer *buffer, const Position *trips)
{
    if (!buffer->cursor)
        return element_at(t, buffer->slots, trips);
    advance_cursor(t, buffer->cursor, index_constant(1));
    return vector_element(t, buffer->slots, index_plus(expr_var(buffer->cursor), -1));
}

static void rewind_buffer(Translator *t, const Buffer *buffer)
{
    if (buffer->cursor)
        emit_assign(&t->at, expr_var(buffer->cursor), index_constant(0));
}

static List *counters_of(Translator *t, const Statement *statement)
{
    List *counters = list_new();
    FOR_EACH (Node, control, statement->items)
        list_add(counters, counter_of(t, control));
    return counters;
}

/* The first index varies fastest, as it usually stands in the first subscript. */
static void emit_loops(Translator *t, const Pass *pass, const List *counters, int count, Position *trips)
{
    const Level *level = pass->level;
    const Statement *statement = level->statement;
    if (count) {
        LoopIndex *counter = list_at(counters, count - 1);
        bool is_passed = statements_have(list_of((void *)statement), node_is_call, NULL);
        Nest outer = enter_counter(t, counter, is_passed, &trips->at[count - 1]);
        emit_loops(t, pass, counters, count - 1, trips);
        leave_counter(t, counter, outer);
        return;
    }
    Expr *mask = level->ignores_mask || !statement->a ? NULL
                 : level->mask.slots                  ? next_slot(t, &level->mask, trips)
                                                      : translate_scalar(t, statement->a);
    Nest outer = enter_if(t, mask);
    pass->emitter(t, trips, pass->context);
    leave(t, outer);
}

static void emit_level(Translator *t, const Position *outer_trips, void *context)
{
    (void)outer_trips;
    const Pass *pass = context;
    const List *counters =
        pass->level->counters ? pass->level->counters : counters_of(t, pass->level->statement);
    Position trips = {0};
    emit_loops(t, pass, counters, list_length(counters), &trips);
}

static void emit_pass(Translator *t, const Level *level, TripEmitter *emitter, void *context)
{
    Pass pass = {level, emitter, context};
    rewind_buffer(t, &level->mask);
    if (level->outer)
        emit_pass(t, level->outer, emit_level, &pass);
    else
        emit_level(t, NULL, &pass);
}

/* ---- Buffers ---- */

/* One side of a WHERE, whose mask has a slot for each element on each trip. */
typedef struct Guard {
    const struct Guard *outer;
    const Array *slots;
    bool is_negated;
} Guard;

typedef struct {
    const Node *value, *target; /* no target for a mask */
    const Guard *guard;         /* may be NULL */
    Buffer buffer;
} Delay;

/* What has an element for each slot of one trip. */
static const Node *slotted(const Delay *delay)
{
    return delay->guard && delay->target ? delay->target : delay->value;
}

static Expr *guard_at(Translator *t, const Guard *guard, const Buffer *buffer)
{
    if (!guard)
        return NULL;
    Expr *own = vector_element(t, guard->slots, index_plus(expr_var(buffer->cursor), -1));
    return join_conditions(OP_AND, guard_at(t, guard->outer, buffer),
                           guard->is_negated ? expr_not(own) : own);
}

static void count_slots(Translator *t, const Position *trips, void *context)
{
    (void)trips;
    const Delay *delay = context;
    advance_cursor(t, delay->buffer.cursor,
                   slotted(delay)->rank ? array_size(translate_array(t, slotted(delay))) : index_constant(1));
}

static void fill_slots(Translator *t, const Position *trips, void *context)
{
    const Delay *delay = context;
    const Array *values = translate_value(t, delay->value, NULL);
    const Array *shape = slotted(delay) == delay->value ? values : designate(t, delay->target);
    Position position = {0};
    Nest outer = enter_elements(t, shape, 0, &position);
    Expr *slot = next_slot(t, &delay->buffer, trips);
    Nest guarded = enter_if(t, guard_at(t, delay->guard, &delay->buffer));
    emit_copy(t, delay->buffer.slots->type, slot, element_at(t, values, &position), COPY_CLONE);
    leave(t, guarded);
    leave(t, outer);
}

static void store_slots(Translator *t, const Position *trips, void *context)
{
    const Delay *delay = context;
    const Array *target = designate(t, delay->target);
    Expr *scalar = slotted(delay)->rank ? NULL : next_slot(t, &delay->buffer, trips);
    Position position = {0};
    Nest outer = enter_elements(t, target, 0, &position);
    Expr *value = scalar ? scalar : next_slot(t, &delay->buffer, trips);
    Nest guarded = enter_if(t, guard_at(t, delay->guard, &delay->buffer));
    emit_copy(t, target->type, element_at(t, target, &position), value, COPY_ASSIGN);
    leave(t, guarded);
    leave(t, outer);
}

static void emit_buffering(Translator *t, const Level *level, Delay *delay, const char *name)
{
    const DataType *type = (delay->target ? delay->target : delay->value)->type;
    Array *shape = new_array(type, list_length(level->counters), NULL, NULL);
    FOR_EACH (LoopIndex, counter, level->counters)
        shape->extent[counter_index] = counter->trips;
    if (level->outer || slotted(delay)->rank) {
        delay->buffer.cursor = new_cursor(t, "next");
        emit_pass(t, level, count_slots, delay);
        shape = vector_shape(type, expr_var(emit_let(&t->at, "tally", expr_var(delay->buffer.cursor))));
    }
    delay->buffer.slots = temporary_like(t, name, type, shape);
    rewind_buffer(t, &delay->buffer);
    emit_pass(t, level, fill_slots, delay);
}

/* ---- Statements ---- */

static void emit_statements(Translator *t, const Position *trips, void *statements)
{
    (void)trips;
    FOR_EACH (Statement, statement, statements) {
        Nest outer = enter(t, t->at.block);
        t->at.span = statement->span;
        if (!translate_text_statement(t, statement) && !translate_data_statement(t, statement) &&
            statement->kind == STATEMENT_CALL)
            translate_call(t, statement->a);
        leave(t, outer);
    }
}

static void refuse_dependence(Translator *t, Span span)
{
    refuse(t, span, "copy what it reads to another array first, or write DO loops",
           "this part of a FORALL may read what it stores for another index, in a way that is not supported");
}

static void emit_construct(Translator *t, const Level *outer, const Statement *forall);

static void emit_dependent(Translator *t, const Level *level, const Statement *statement, const Guard *guard)
{
    if (statement->kind == STATEMENT_CONTINUE)
        return;
    if (statement->kind == STATEMENT_WHERE) {
        Delay mask = {statement->a, .guard = guard};
        emit_buffering(t, level, &mask, "mask");
        FOR_EACH (Statement, inner, statement->body)
            emit_dependent(t, level, inner, &(Guard){guard, mask.buffer.slots, false});
        FOR_EACH (Statement, inner, statement->other)
            emit_dependent(t, level, inner, &(Guard){guard, mask.buffer.slots, true});
        return;
    }
    if (statement->kind == STATEMENT_FORALL) {
        emit_construct(t, level, statement);
        return;
    }
    if (statement->kind != STATEMENT_ASSIGN || subscripts_may_read(statement->a, statement->a)) {
        refuse_dependence(t, statement->span);
        return;
    }
    Delay delay = {statement->b, statement->a, guard};
    emit_buffering(t, level, &delay, "values");
    rewind_buffer(t, &delay.buffer);
    emit_pass(t, level, store_slots, &delay);
}

static void emit_construct(Translator *t, const Level *outer, const Statement *forall)
{
    Level level = {outer, forall, outer ? NULL : counters_of(t, forall)};
    FOR_EACH (LoopIndex, counter, level.counters) {
        bool may_change = is_changed_by(list_at(forall->items, counter_index), forall);
        counter->first = may_change ? pinned(t, counter->first, true) : counter->first;
        counter->trips = may_change ? pinned(t, counter->trips, true) : counter->trips;
    }
    FOR_EACH (Node, control, outer ? forall->items : NULL)
        if (is_changed_by(control, forall))
            refuse_dependence(t, control->span);
    if (is_independent(&level, forall)) {
        emit_pass(t, &level, emit_statements, forall->body);
        return;
    }
    if (is_changed_by(forall->a, forall)) {
        Delay delay = {forall->a};
        level.ignores_mask = true;
        emit_buffering(t, &level, &delay, "mask");
        level.ignores_mask = false;
        level.mask = delay.buffer;
    }
    FOR_EACH (Statement, statement, forall->body) {
        Nest nest = enter(t, t->at.block);
        t->at.span = statement->span;
        if (is_independent(&level, statement))
            emit_pass(t, &level, emit_statements, list_of(statement));
        else
            emit_dependent(t, &level, statement, NULL);
        leave(t, nest);
    }
}

void translate_forall(Translator *t, const Statement *statement)
{
    emit_construct(t, NULL, statement);
}
