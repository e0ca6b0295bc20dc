/* DO loops. A counted one is a STMT_FOR, whose counter stands in for the variable when the step is 1 or -1.
 */
#include "front/fortran/translate/procedures.h"
#include "front/fortran/translate/values/values.h"

/* Values that hold throughout the loop. */
typedef struct {
    Expr *first, *last, *step;
} Range;

static void translate_while(Translator *t, const Statement *statement)
{
    Builder outer = t->at;
    Stmt *loop = emit(&t->at, STMT_LOOP);
    loop->name = statement->construct;
    t->control->frame->loop = loop;
    t->at.block = loop->body;
    if (statement->b) {
        Block *cleanup = open_cleanup(t);
        Expr *condition = translate_scalar(t, statement->b);
        if (list_length(t->cleanup))
            condition = emit_snapshot(&t->at, "goes_on", condition);
        close_cleanup(t, cleanup);
        if (list_length(loop->body)) {
            Builder done = inside(emit_if(&t->at, expr_not(condition)));
            emit_jump(&done, STMT_BREAK, loop);
        } else {
            loop->value = condition;
        }
    }
    translate_statements(t, statement->body, loop->body);
    t->at = outer;
}

/* `writes` is NULL where the value must be saved in any case. */
static Expr *loop_parameter(Translator *t, const Node *node, const Type *type, const char *name,
                            const Writes *writes)
{
    if (!node)
        return expr_number(type, 1);
    Expr *value = expr_convert(type, translate_integer(t, node));
    return !writes || may_change(writes, node) ? emit_snapshot(&t->at, name, value) : value;
}

static Range loop_range(Translator *t, const Node *control, const Type *type, const Writes *writes)
{
    Range range;
    range.first = loop_parameter(t, control->a, type, "first", writes);
    range.last = loop_parameter(t, control->b, type, "last", writes);
    range.step = loop_parameter(t, control->c, type, "step", writes);
    return range;
}

/* Negative for some loops that make no trip. */
static Expr *trip_count(const Range *range)
{
    Expr *span = expr_binary(OP_SUB, expr_copy(range->last), expr_copy(range->first));
    Expr *step = expr_copy(range->step);
    if (step->kind == EXPR_INTEGER && step->integer < 0) {
        span = expr_binary(OP_SUB, expr_copy(range->first), expr_copy(range->last));
        step = expr_negate(step);
    }
    Expr *trips = expr_binary(OP_DIV, expr_binary(OP_ADD, span, expr_copy(step)), step);
    return type_is_integral(trips->type) ? trips : expr_convert(&type_int, trips);
}

static Expr *after_trips(const Range *range, Expr *trips)
{
    bool is_down = range->step->kind == EXPR_INTEGER && range->step->integer < 0;
    Expr *step = is_down ? expr_negate(expr_copy(range->step)) : expr_copy(range->step);
    return expr_binary(is_down ? OP_SUB : OP_ADD, expr_copy(range->first), expr_binary(OP_MUL, step, trips));
}

/* Whether a counter can take the variable's own values, and the one after them. */
static bool has_unit_step(const Range *range)
{
    const Type *type = range->first->type;
    const Expr *top = expr_is_number(range->step, 1) ? range->last : range->first;
    bool reaches_huge =
        top->kind == EXPR_INTEGER && (top->integer == G_MAXINT32 || top->integer == G_MAXINT64);
    return (expr_is_number(range->step, 1) || expr_is_number(range->step, -1)) &&
           type->bytes >= type_int.bytes && !reaches_huge;
}

static Stmt *emit_unit_loop(Translator *t, const Symbol *variable, const Range *range)
{
    bool is_reversed = expr_is_number(range->step, -1);
    Stmt *loop = emit_for(&t->at, variable->name, expr_copy(is_reversed ? range->last : range->first),
                          expr_plus(expr_copy(is_reversed ? range->first : range->last), 1));
    loop->is_reversed = is_reversed;
    loop->var->type = element_type(t, variable->type);
    loop->var->span = variable->span;
    return loop;
}

static void set_final_value(Translator *t, const Expr *variable, Expr *value)
{
    Stmt *assignment = emit_assign(&t->at, expr_copy(variable), value);
    if (variable->kind == EXPR_VAR && variable->var->kind != VAR_GLOBAL && !variable->var->is_target &&
        !(variable->type->qualifiers & QUALIFIER_VOLATILE))
        list_add(t->control->final_values, assignment);
}

void keep_counter(Translator *t, const Frame *frame)
{
    if (frame->variable)
        set_final_value(t, frame->variable, expr_var(frame->loop->var));
}

bool is_counter(const Translator *t, const Expr *place)
{
    for (const Frame *frame = t->control->frame; frame && place->kind == EXPR_VAR; frame = frame->outer)
        for (const Stmt *loop = frame->loop; loop; loop = loop->construct)
            if (loop->var == place->var)
                return true;
    return false;
}

/* Whether the loop may read its variable other than by name. */
static bool is_watched(const Translator *t, const Symbol *variable, const Writes *writes)
{
    FOR_EACH (const Scope, child, t->scope->children)
        if (child->procedure->is_addressed && list_has(child->captured, variable))
            return true;
    if (variable->is_static && writes->has_calls)
        return true;
    const Area *area = variable->area;
    return variable->is_target || variable->is_pointer || variable->is_volatile || variable->selector ||
           (area && list_length(area->members) > 1);
}

static void translate_unit_loop(Translator *t, const Statement *statement, Expr *place, const Range *range)
{
    const Symbol *variable = statement->a->d->symbol;
    Frame *frame = t->control->frame;
    Stmt *loop = frame->loop = emit_unit_loop(t, variable, range);
    frame->variable = place;
    Storage *own = storage_of(t, variable);
    map_put(t->storage, variable,
            SCRATCH(Storage, variable->type, .place = expr_var(loop->var), .presence = own->presence));
    translate_statements(t, statement->body, loop->body);
    map_put(t->storage, variable, own);
    set_final_value(t, place,
                    index_extreme(loop->is_reversed ? OP_IMIN : OP_IMAX, expr_copy(range->first),
                                  expr_plus(expr_copy(range->last), loop->is_reversed ? -1 : 1)));
}

static Stmt *emit_trip_loop(Translator *t, const Expr *place, const Range *range)
{
    Stmt *loop = emit_for(&t->at, "trip", expr_zero(&type_int), trip_count(range));
    Builder body = inside(loop);
    emit_assign(&body, expr_copy(place), after_trips(range, expr_var(loop->var)));
    return loop;
}

static void translate_trip_loop(Translator *t, const Statement *statement, Expr *place, const Range *range,
                                bool is_seen)
{
    Stmt *loop = t->control->frame->loop = emit_trip_loop(t, place, range);
    translate_statements(t, statement->body, loop->body);
    Expr *value = after_trips(range, index_extreme(OP_IMAX, trip_count(range), expr_zero(&type_int)));
    if (is_seen)
        emit_assign(&t->at, place, value);
    else
        set_final_value(t, place, value);
}

/* As the standard describes it, which lets a jump land inside, and a real variable gather rounding errors. */
static void translate_stepped_loop(Translator *t, const Statement *statement, Expr *place)
{
    Range range = loop_range(t, statement->a, type_unqualified(place->type), NULL);
    Expr *count = trip_count(&range);
    Var *trips = declare_variable(t, "trips", count->type);
    emit_assign(&t->at, expr_var(trips), count);
    emit_assign(&t->at, expr_copy(place), range.first);
    Stmt *loop = t->control->frame->loop = emit(&t->at, STMT_LOOP);
    loop->value = expr_binary(OP_GT, expr_var(trips), expr_zero(&type_int));
    translate_statements(t, statement->body, loop->body);
    Builder next = {loop->other, t->at.span};
    emit_assign(&next, expr_copy(place), expr_binary(OP_ADD, expr_copy(place), range.step));
    emit_assign(&next, expr_var(trips), expr_plus(expr_var(trips), -1));
}

void translate_do(Translator *t, const Statement *statement)
{
    const Node *control = statement->a;
    if (!control) {
        translate_while(t, statement);
        return;
    }
    Expr *place = translate_place(t, control->d);
    if (!type_is_scalar(place->type)) {
        refuse(t, statement->span, "give adjoin the module that its kind comes from",
               "the kind of the DO variable '%s' is not known", control->d->symbol->name);
        return;
    }
    if (is_counter(t, place))
        refuse(t, statement->span, "give the inner loop a variable of its own",
               "'%s' is already the variable of an enclosing loop", control->d->symbol->name);
    if (!type_is_integral(place->type) || map_has(t->control->survey->entered, statement)) {
        translate_stepped_loop(t, statement, place);
        return;
    }
    Writes writes = statement_writes(statement);
    Range range = loop_range(t, control, type_unqualified(place->type), &writes);
    bool is_seen = is_watched(t, control->d->symbol, &writes);
    map_free(writes.variables);
    if (has_unit_step(&range) && !is_seen)
        translate_unit_loop(t, statement, place, &range);
    else
        translate_trip_loop(t, statement, place, &range, is_seen);
    t->control->frame->loop->name = statement->construct;
}

/* Emits the loop over one index, and moves inside it. */
static Stmt *enter_index(Translator *t, const Symbol *index, const Range *range)
{
    Var *var = var_new(index->name, element_type(t, index->type));
    Stmt *loop = NULL;
    if (has_unit_step(range)) {
        loop = emit_unit_loop(t, index, range);
        var = loop->var;
    } else {
        emit_declare(&t->at, var);
        loop = emit_trip_loop(t, expr_var(var), range);
    }
    map_put(t->storage, index, stored_in(index, expr_var(var)));
    t->at.block = loop->body;
    return loop;
}

void translate_concurrent(Translator *t, const Statement *statement)
{
    Builder outer = t->at;
    Writes writes = statement_writes(statement);
    Range *ranges = NEW_ARRAY(Range, list_length(statement->items));
    FOR_EACH (const Node, control, statement->items)
        ranges[control_index] = loop_range(t, control, element_type(t, control->d->type), &writes);
    map_free(writes.variables);

    /* The first index varies fastest. While the body is translated, each loop names the one around it. */
    Frame *frame = t->control->frame;
    FOR_EACH_REVERSED (const Node, control, statement->items) {
        Stmt *loop = enter_index(t, control->d->symbol, &ranges[control_index]);
        loop->construct = frame->loop;
        frame->loop = loop;
    }
    if (statement->a) {
        Block *cleanup = open_cleanup(t);
        Expr *mask = translate_scalar(t, statement->a);
        if (list_length(t->cleanup))
            mask = emit_snapshot(&t->at, "is_chosen", mask);
        close_cleanup(t, cleanup);
        t->at = inside(emit_if(&t->at, mask));
    }
    translate_statements(t, statement->body, t->at.block);
    for (Stmt *loop = frame->loop; loop;)
        loop = g_steal_pointer(&loop->construct);
    FOR_EACH (const Node, control, statement->items)
        map_remove(t->storage, control->d->symbol);
    t->at = outer;
}
