/* A loop's body is run again and again, into a block that is thrown away, until what it leaves in its
 * variables is covered by what it was given. The kinds that it settles on are the next visit's first try, so
 * a nest of loops takes time in proportion to its depth. */
#include "dynamic/specialise/specialiser.h"

typedef struct {
    const Stmt *source;
    List *variables; /* of Var: those that it assigns */
    List *entry;     /* of Kind, for each of them; NULL where it is unset */
    List *head;      /* likewise */
    Expr *columns;   /* what a `for` takes its values from, if `range` only counts them */
    Expr *range;     /* NULL for a `while` */
} Loop;

static void note_target(List *variables, const Expr *target)
{
    FOR_EACH_OF (Expr, chain, target_chains(target))
        list_add_once(variables, chain_root(chain)->var);
}

static void note_inner_assignment(Expr **slot, void *variables)
{
    if (expr_is_op(*slot, OP_ASSIGNED))
        note_target(variables, (*slot)->operands[0]);
}

static List *assigned_in(Specialiser *s, const Stmt *loop)
{
    List *variables = list_new();
    FOR_EACH_STMT (stmt, list_of((Stmt *)loop)) {
        note_target(variables, stmt->target);
        note_target(variables, stmt->shadow);
        if (stmt->kind == STMT_ASSIGN && !stmt->target)
            note_target(variables, implied_target(s, stmt->value));
        note_target(variables, stmt->kind == STMT_ASSIGN ? stmt->limit : NULL);
        stmt_walk(stmt, note_inner_assignment, variables);
        bool may_assign_any = stmt->kind == STMT_ASSIGN && !stmt->target &&
                              (expr_applies(stmt->value, "eval") || expr_applies(stmt->value, "load") ||
                               expr_applies(stmt->value, "clear"));
        FOR_EACH (Var, var, may_assign_any ? s->frame->routine->variables : NULL)
            list_add_once(variables, var);
    }
    FOR_EACH_REVERSED (Var, var, variables)
        if (list_at(s->frame->globals, var->number))
            list_remove_at(variables, var_index);
    return variables;
}

/* A range is kept as it is written, which the interpreters never build. */
static void evaluate_range(Specialiser *s, Loop *loop)
{
    const Expr *source = loop->source->limit;
    if (expr_applies(source, "colon") && source->count >= 2 && source->count <= 3) {
        List *bounds = list_new();
        FOR_EACH_OF (Expr, bound, expr_operands(source, 0))
            list_add(bounds, evaluate_one(s, bound));
        if (!is_varied(list_at(bounds, 0)) && !is_varied(list_at(bounds, list_length(bounds) - 2))) {
            loop->range = with_kind(expr_named(OP_APPLY, "colon", all_passive(bounds)),
                                    kind_range(all_passive(bounds)));
            return;
        }
        loop->columns = first_of(s, call_builtin(s, "colon", bounds, 1));
    } else {
        loop->columns = as_variable(s, evaluate_one(s, source));
    }
    const List *sizes = compute_all(s, "size", list_of(loop->columns), 2);
    Expr *count = list_last(sizes);
    /* Octave makes no trips over columns that have no rows. */
    if (s->job->is_octave && !amount_at_most(amount_of(1), kind_value(expr_kind(list_at(sizes, 0)))))
        count = COMPUTE(s, "times", count, COMPUTE(s, "min", list_at(sizes, 0), number(1)));
    const List *bounds = LIST(number(1), count);
    loop->range = with_kind(expr_named(OP_APPLY, "colon", bounds), kind_range(bounds));
}

static void start_trip(Specialiser *s, const Loop *loop, Expr *counter)
{
    const List *subscripts = loop->columns && shape_is_row(&expr_kind(loop->columns)->shape)
                                 ? LIST(counter)
                                 : LIST(expr_node(OP_WHOLE, NULL), counter);
    write_variable(s, loop->source->target->var,
                   loop->columns ? read_link(s, OP_INDEX, loop->columns, subscripts) : counter);
}

/* Gives the condition on which the loop stops after this trip; NULL if it never does. */
static Expr *run_trip(Specialiser *s, const Loop *loop, Stmt *made)
{
    const Stmt *source = loop->source;
    if (loop->range) {
        const Kind *range = expr_kind(loop->range);
        made->limit = loop->range;
        made->target = new_variable(loop->columns ? "k" : source->target->var->name,
                                    kind_named(kind_reshaped(range, shape_fixed(1, 1)), s->loops));
        start_trip(s, loop, made->target);
        run_block(s, source->body);
        return source->value && !s->is_unreachable
                   ? evaluate_one(s, expr_node(OP_NOT, list_of(source->value)))
                   : NULL;
    }
    Expr *condition = source->value ? evaluate_condition(s, source->value) : number(1);
    if (decision(condition) >= 0) {
        run_block(s, decision(condition) ? source->body : NULL);
        return decision(condition) ? NULL : number(1);
    }
    Fork fork = fork_open(s, condition);
    run_block(s, source->body);
    fork_else(s, &fork, number(0));
    return fork_close(s, &fork, number(1));
}

static const Kind *left_in(const Specialiser *s, const Var *var)
{
    const Expr *value = list_at(s->frame->values, var->number);
    return value ? kind_outside(expr_kind(value), s->loops) : NULL;
}

/* Widens the head by what a trip has left. True if that changes nothing. */
static bool settles(Specialiser *s, Loop *loop, List *left)
{
    bool is_settled = true;
    FOR_EACH (Var, var, loop->variables) {
        const Kind *head = list_at(loop->head, var_index);
        const Kind *end = s->is_unreachable ? head : left_in(s, var);
        const Kind *widened = kind_of_either(head, end);
        is_settled &= kinds_equal(head, widened);
        set_item(loop->head, var_index, widened);
        set_item(left, var_index, end);
    }
    return is_settled;
}

static void enter_loop(Specialiser *s, Loop *loop, const Site *site)
{
    FOR_EACH (Var, var, loop->variables) {
        const Expr *value = list_at(s->frame->values, var->number);
        bool was_unset = !value;
        make_own(s, var->number);
        set_item(loop->entry, var_index, was_unset ? NULL : kind_empty());
    }
    FOR_EACH (Var, var, loop->variables) {
        const Kind *entry =
            list_at(loop->entry, var_index) ? expr_kind(list_at(s->frame->values, var->number)) : NULL;
        const Kind *hint = list_at(site->heads, var_index);
        set_item(loop->entry, var_index, entry);
        hint = hint && kind_holds(hint, CLASS_HANDLE) ? NULL : hint;
        set_item(loop->head, var_index,
                 !hint   ? entry
                 : entry ? kind_widened(entry, hint)
                         : kind_of_either(NULL, hint));
    }
}

static void bind_head(Specialiser *s, const Loop *loop, const List *kinds)
{
    FOR_EACH (Var, var, loop->variables) {
        const Kind *kind = list_at(kinds, var_index);
        if (kind)
            retype_own(s, var->number, kind_named(kind, s->loops));
        else
            set_item(s->frame->values, var->number, NULL);
    }
}

static void carry_to_head(Specialiser *s, const Loop *loop)
{
    FOR_EACH (Var, var, loop->variables)
        if (list_at(loop->head, var_index))
            make_own(s, var->number);
    FOR_EACH (Var, var, loop->variables)
        if (list_at(loop->head, var_index))
            widen_own(s, var->number, list_at(loop->head, var_index));
}

static void run_as_loop(Specialiser *s, Loop *loop)
{
    Site *site = site_child(s->frame->site, loop->source);
    /* The bounds and the columns are taken once, whatever the body assigns. */
    if (loop->columns && loop->columns->var->is_mutable)
        loop->columns = let(s, loop->columns, kind_outside(expr_kind(loop->columns), 0),
                            is_varied(loop->columns) ? step_new(STEP_READ) : NULL);
    for (int i = 0; loop->range && i < loop->range->count; i++)
        if (loop->range->operands[i]->kind == EXPR_VAR && loop->range->operands[i]->var->is_mutable)
            loop->range->operands[i] =
                let(s, loop->range->operands[i], expr_kind(loop->range->operands[i]), NULL);
    enter_loop(s, loop, site);

    List *before = s->frame->values, *left = list_new();
    Builder outer = s->at;
    Stmt *made = NULL;
    Expr *stops = NULL;
    s->loops++;
    do {
        made = emit(&(Builder){list_new(), outer.span}, STMT_LOOP);
        s->at = inside(made);
        s->is_unreachable = false;
        s->frame->values = list_copy(before);
        bind_head(s, loop, loop->head);
        stops = run_trip(s, loop, made);
    } while (!settles(s, loop, left) && !s->must_restart);
    stops = stops && stops->kind == EXPR_VAR ? let(s, stops, expr_kind(stops), NULL) : stops;
    carry_to_head(s, loop);
    if (stops && decision(stops)) {
        Builder exit = inside(emit_if(&s->at, stops));
        emit_jump(&exit, STMT_BREAK, made);
    }
    s->loops--;
    site->heads = loop->head;

    s->at = outer;
    s->is_unreachable = false;
    s->frame->values = before;
    bool has_a_trip = !loop->range || shape_has_elements(&expr_kind(loop->range)->shape);
    FOR_EACH (Var, var, loop->variables) {
        const Kind *head = list_at(loop->head, var_index), *end = list_at(left, var_index);
        if (head)
            widen_own(s, var->number, head);
        set_item(left, var_index, has_a_trip ? end : kind_of_either(list_at(loop->entry, var_index), end));
    }
    list_add(s->at.block, made);
    bind_head(s, loop, left);
}

static bool unroll(Specialiser *s, const Loop *loop, int most)
{
    const Kind *range = expr_kind(loop->range);
    Amount count = shape_count(&range->shape, 0), first = kind_value(expr_kind(loop->range->operands[0]));
    Amount step = loop->range->count == 3 ? kind_value(expr_kind(loop->range->operands[1])) : amount_of(1);
    if (loop->source->value || !amount_is_constant(count) || count.offset > most ||
        !amount_is_constant(first) || !range->is_whole || range->class != CLASS_FLOAT ||
        (loop->columns && loop->columns->var->is_mutable))
        return false;
    Site *site = s->frame->site;
    for (int trip = 0; trip < count.offset; trip++) {
        s->frame->site = site_child(site_child(site, loop->source), GINT_TO_POINTER(trip + 1));
        start_trip(s, loop, number(first.offset + trip * step.offset));
        run_block(s, loop->source->body);
    }
    s->frame->site = site;
    return true;
}

/* A `for` that makes no trip leaves its variable empty, whatever that held. */
static void empty_counter(Specialiser *s, const Loop *loop)
{
    if (in_rule(s) || shape_has_elements(&expr_kind(loop->range)->shape))
        return;
    write_variable(s, loop->source->target->var,
                   !s->job->is_octave ? first_of(s, NULL)
                   : loop->columns    ? passive(loop->columns)
                                      : COMPUTE(s, "zeros", number(1), number(0)));
}

void run_loop(Specialiser *s, const Stmt *source)
{
    Loop loop = {source, assigned_in(s, source), list_new(), list_new()};
    /* A rule asks for this with parentheses round the range, so that each of its arguments keeps its own
     * kind. */
    bool is_marked = in_rule(s) && source->limit && source->limit->is_parenthesised;
    if (source->limit) {
        evaluate_range(s, &loop);
        empty_counter(s, &loop);
    }
    Site *site = site_child(s->frame->site, source);
    if (source->limit && unroll(s, &loop, is_marked ? MOST_PARTS : site->is_inlined ? MOST_ENTRIES : 1))
        return;

    /* A short loop over several handles is unrolled too, since each call is then known. */
    int length = list_length(s->at.block), deferred = s->deferred_calls;
    List *before = list_copy(s->frame->values);
    Loop trial = loop;
    trial.range = loop.range ? expr_shallow_copy(loop.range) : NULL;
    run_as_loop(s, &trial);
    if (!source->limit || s->deferred_calls == deferred || site->is_decided)
        return;
    site->is_decided = site->is_inlined = true;
    list_truncate(s->at.block, length);
    s->frame->values = before;
    s->deferred_calls = deferred;
    if (!unroll(s, &loop, MOST_ENTRIES))
        run_as_loop(s, &loop);
}
