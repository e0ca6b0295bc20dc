#include "dynamic/derive/tape.h"

/* A counter that starts this near to 1 subscripts its tape as it is. */
enum { LONGEST_GAP = 16 };

Level *level_new(Tape *tape, Level *outer, Stmt *loop)
{
    Level *level = NEW(Level, outer, loop, loop ? loop->number : 0, loop ? last_number(loop) : G_MAXINT,
                       list_new(), map_new());
    list_add(tape->levels, level);
    return level;
}

Expr *keep(Level *level, Expr *variable)
{
    if (variable->var != level->counter && map_add(level->is_recorded, variable->var))
        list_add(level->recorded, variable->var);
    return variable;
}

static Expr *let_at(const Point *point, const char *name, Expr *value)
{
    Expr *copy = with_kind(expr_var(var_new(name, &type_dynamic)), expr_kind(value));
    emit_assign(&(Builder){point->code, {0}}, copy, value);
    return copy;
}

Expr *remember(void *point, Expr *expr)
{
    return keep(((Point *)point)->level, let_at(point, "t", expr));
}

static bool is_assigned_between(const List *writes, int first, int last)
{
    int low = 0, high = list_length(writes);
    while (low < high) {
        int middle = (low + high) / 2;
        if (((Stmt *)list_at(writes, middle))->number < first)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list_length(writes) && ((Stmt *)list_at(writes, low))->number <= last;
}

static void recall_variable(Expr **slot, void *context)
{
    const Point *point = context;
    if ((*slot)->kind != EXPR_VAR)
        return;
    const Var *var = (*slot)->var;
    if (var->kind == VAR_GLOBAL) {
        *slot = remember(context, *slot);
        return;
    }
    const List *writes = point->tape->usage[var->number].writes;
    Level *level = point->level;
    while (level->outer && !is_assigned_between(writes, level->first, level->last))
        level = level->outer;
    if (!var->is_mutable || !is_assigned_between(writes, point->position, level->last)) {
        keep(level, *slot);
        return;
    }
    FOR_EACH (Stmt, earlier, point->code) {
        if (earlier->value->kind == EXPR_VAR && earlier->value->var == var) {
            *slot = with_kind(earlier->target, expr_kind(*slot));
            return;
        }
    }
    *slot = keep(level, let_at(point, var->name, *slot));
}

Expr *recalled(const Point *point, const Expr *expr)
{
    Expr *copy = expr_copy(expr);
    expr_walk(&copy, recall_variable, (void *)point);
    return copy;
}

static bool has_exit(const Stmt *loop)
{
    const Stmt *last = list_last(loop->body);
    const Stmt *inner = last && last->kind == STMT_IF ? list_at(last->body, 0) : NULL;
    return inner && inner->kind == STMT_BREAK;
}

static Expr *trip_of(Expr *counter, Expr *first, double step)
{
    if (step > 0 && first->kind == EXPR_REAL && expr_real(first) >= 1 && expr_real(first) <= LONGEST_GAP)
        return counter;
    if (step > 0 && first->kind == EXPR_REAL)
        return APPLY("plus", counter, expr_constant(1 - (double)expr_real(first)));
    return APPLY("plus", step > 0 ? APPLY("minus", counter, first) : APPLY("minus", first, counter),
                 expr_constant(1));
}

static bool is_whole_scalar(const Expr *bound)
{
    return expr_kind(bound)->class == CLASS_FLOAT && expr_kind(bound)->is_whole &&
           kind_is_scalar(expr_kind(bound));
}

Stmt *reverse_loop(Level *level, const Point *before, const Point *after)
{
    Stmt *loop = level->loop, *backward = emit(&(Builder){list_new(), loop->span}, STMT_LOOP);
    const Expr *range = loop->limit;
    double step = !range                                  ? 0
                  : range->count == 2                     ? 1
                  : range->operands[1]->kind == EXPR_REAL ? (double)expr_real(range->operands[1])
                                                          : 0;
    Expr *last = range ? range->operands[range->count - 1] : NULL, *trip = NULL, *room = NULL;
    if (range && (step == 1 || step == -1) && is_whole_scalar(range->operands[0]) &&
        expr_kind(last)->class == CLASS_FLOAT) {
        Expr *first = recalled(before, range->operands[0]);
        bool runs_through = !has_exit(loop) && kind_is_scalar(expr_kind(last));
        level->counter = loop->target->var;
        backward->target = loop->target;
        backward->limit =
            APPLY("colon",
                  runs_through && is_whole_scalar(last) ? recalled(before, last)
                                                        : remember((Point *)after, loop->target),
                  expr_constant(-step), first);
        trip = trip_of(loop->target, first, step);
        room =
            runs_through ? trip_of(is_whole_scalar(last) ? last : APPLY("floor", last), first, step) : NULL;
    } else {
        trip = let_at(before, "trip", expr_constant(0));
        Builder count = {list_new(), loop->span};
        list_insert(loop->body, 0, emit_assign(&count, trip, APPLY("plus", trip, expr_constant(1))));
        Expr *trips = remember((Point *)after, trip);
        backward->target = trip;
        backward->limit = APPLY("colon", trips, expr_constant(-1), expr_constant(1));
    }
    Expr *tape = keep(before->level, let_at(before, "tape",
                                            APPLY("cell", expr_constant(1), room ? room : expr_constant(0))));
    level->slot = expr_node(OP_CONTENT, LIST(tape, trip));
    return backward;
}

void level_close(Level *level, Block *backward)
{
    Builder loads = {list_new(), {0}};
    FOR_EACH (Var, var, level->recorded)
        emit_assign(&loads, expr_var(var), expr_copy(level->slot));
    level->loads = list_copy(loads.block);
    list_add_all(loads.block, backward);
    list_replace(backward, loads.block);
    level->backward = backward;
}

void write_records(const Tape *tape, Block *forward)
{
    FOR_EACH (Level, level, tape->levels) {
        List *values = list_new();
        FOR_EACH (Stmt, load, level->loads)
            if (list_at(level->backward, list_length(values)) == load)
                list_add(values, load->target);
        int count = list_length(values);
        if (!count && level->loop)
            continue;
        if (count > 1) {
            Stmt *load = list_at(level->backward, count - 1);
            load->target = expr_node(OP_TARGETS, values);
            load->value = expr_contents(load->value);
            list_replace(level->backward, list_rest(level->backward, count - 1));
        }
        Block *body = level->loop ? level->loop->body : forward;
        Stmt *record = emit_assign(&(Builder){list_new(), {0}}, expr_copy(level->slot),
                                   count == 1 ? list_at(values, 0) : expr_node(OP_CELL, values));
        list_insert(body, list_length(body) - (level->loop && has_exit(level->loop)), record);
    }
}
