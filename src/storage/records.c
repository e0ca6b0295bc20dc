/* The three ways to record: in an indexed array, on the stack, or in a variable that both sweeps see. */
#include "base/explanations.h"
#include "ir/runtime.h"
#include "storage/plan.h"

Site statement_site(const Plan *plan, const Stmt *stmt)
{
    return (Site){map_get(plan->levels, map_get(plan->blocks, stmt)), map_count(plan->indices, stmt, 0)};
}

Site value_site(const Plan *plan, const Value *value)
{
    if (value->kind == VALUE_ENTRY)
        return (Site){plan->outermost, -1};
    if (value->kind == VALUE_CARRIED || value->kind == VALUE_COUNTER)
        return (Site){map_get(plan->levels, value->stmt->body), -1};
    return statement_site(plan, value->stmt);
}

static Expr *trips_of(const Stmt *loop)
{
    Expr *is_entered = expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit));
    return expr_convert(&type_size,
                        expr_select(is_entered,
                                    expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(loop->value)),
                                    expr_zero(&type_int)));
}

static Expr *slot_of(Var *array, const Stmt *loop)
{
    return expr_element(expr_var(array), expr_binary(OP_SUB, expr_var(loop->var), expr_copy(loop->value)));
}

static Expr *record_indexed(Level *level, Builder *at, Expr *value, const char *name)
{
    IndexedLoop *loop = level->indexed;
    Builder setup = {loop->forward_setup, loop->forward->span};
    if (!loop->forward_trips)
        loop->forward_trips = emit_snapshot(&setup, "trips", trips_of(loop->forward));
    const Type *type = type_unqualified(value->type);
    Var *array =
        emit_runtime_let(&setup, arena_format("%s_saved", name), type_pointer(type), "adjoin_push_array",
                         expr_copy(loop->forward_trips), expr_sizeof(type), NULL);
    array->is_tape = true;
    Var *again = arena_copy(array, sizeof *array);
    list_add(loop->arrays, again);
    list_add(loop->pushes, list_last(setup.block));
    emit_assign(at, slot_of(array, loop->forward), value);
    return expr_var(emit_let(&level->backward, name, slot_of(again, loop->backward)));
}

/* `value` is a variable that keeps its value to the end of the block. */
static Expr *record_held(Level *level, Expr *value, const char *name)
{
    if (level->is_shared)
        return value;
    Builder pushes = {level->pushes, level->backward.span};
    if (level->holder) {
        Var *held = emit_let(&(Builder){level->holder, pushes.span}, name, expr_zero(value->type));
        emit_assign(&pushes, expr_var(held), value);
        return expr_var(held);
    }
    int first = list_length(level->pops);
    emit_push(&pushes, value);
    Var *popped = emit_pop(&(Builder){level->pops, pushes.span}, name, value->type);
    ((Stmt *)list_at(level->pops, first + 1))->partner = list_last(pushes.block);
    return expr_var(popped);
}

/* In the user's terms. */
static const char *describe(const Expr *value)
{
    if (expr_is_place(value) && value->kind != EXPR_VAR)
        return arena_format("what it reads from '%s'", place_name(value));
    if (type_is_pointer(value->type))
        return arena_format("the address of '%s'", place_name(value));
    if (value->kind == EXPR_VAR && value->var->span.line)
        return arena_format("'%s'", value->var->name);
    return type_is_floating(value->type) ? "an intermediate result" : "a count, subscript or decision";
}

static Expr *record(Level *level, Builder *at, Expr *value, const char *name, bool is_held)
{
    bool is_linear = is_shadow(value) && type_is_pointer(value->type);
    bool is_indexed = level->indexed && !type_is_described(value->type);
    if (!level->is_shared && !level->holder && is_explaining())
        explain(at->span, "records %s %s", describe(value),
                is_indexed ? "in an array, for each trip" : "on the stack");
    if (!is_held && !is_indexed) {
        value = expr_var(emit_let(at, name, value));
        value->var->is_linear = is_linear;
    }
    Expr *recalled = is_indexed ? record_indexed(level, at, value, name) : record_held(level, value, name);
    recalled->var->is_linear = is_linear;
    return recalled;
}

Expr *record_value(Plan *plan, const Value *value)
{
    Site site = value_site(plan, value);
    Builder at = {site.index < 0 ? site.level->start : map_list(plan->after, value->stmt),
                  value->kind == VALUE_ASSIGNED ? value->stmt->span : site.level->backward.span};
    return record(site.level, &at, expr_var(value->var), value->var->name,
                  map_get(plan->final_values, value->var) == value);
}

static Expr *record_before(Plan *plan, Site site, Expr *value, const char *name, bool is_held)
{
    const Stmt *stmt = list_at(site.level->forward, site.index);
    Builder at = {map_list(plan->before, stmt), stmt->span};
    Expr *recalled = record(site.level, &at, value, name, is_held);
    FOR_EACH (Stmt, added, at.block)
        added->facts = stmt->facts;
    return recalled;
}

Expr *record_expr(Plan *plan, Site site, const Expr *expr, const char *name)
{
    return record_before(plan, site, expr_copy(expr), name, false);
}

/* The branch is decided once, and that decision is both followed and recorded. */
Expr *record_decision(Plan *plan, Site site)
{
    Stmt *branch = list_at(site.level->forward, site.index);
    Expr *test = branch->value;
    OpForm form = test->kind == EXPR_OP ? op_info(test->op)->form : FORM_SPECIAL;
    if (form != FORM_COMPARISON && form != FORM_LOGICAL)
        test = expr_binary(OP_NE, test, expr_zero(test->type));
    Var *decision = emit_let(&(Builder){map_list(plan->before, branch), branch->span}, "branch", test);
    branch->value = expr_var(decision);
    /* Not a byte: a vector of those would need more trips than most loops make. */
    return record_before(plan, site, expr_convert(&type_int, expr_var(decision)), "branch", true);
}

void pop_arrays(Builder *at, const IndexedLoop *loop)
{
    Expr *trips = list_length(loop->arrays) ? emit_snapshot(at, "trips", trips_of(loop->backward)) : NULL;
    FOR_EACH_REVERSED (Var, array, loop->arrays) {
        Function *pop = runtime_function("adjoin_pop_array");
        pop->result = array->type;
        emit_declare(at, array);
        emit_call(at, expr_var(array), pop, expr_copy(trips), expr_sizeof(array->type->element), NULL)
            ->partner = list_at(loop->pushes, array_index);
    }
}
