/* Recomputes or records each value that the backward sweep asks for. Arithmetic on reals follows the minimum
 * cut. For the rest, and in the plain form, the choice goes by the number of records that each would add. */
#include "storage/plan.h"

#include "base/explanations.h"
#include "ir/arrays.h"

enum { FARTHEST_LOOKED = 400, NEARBY_RECORDS = 32 };

typedef struct {
    const Expr *expr;
    int index;
    Expr *recalled;
} Recorded;

static bool is_written_between(const Plan *plan, const Level *level, int first, int last,
                               const CellSet *cells)
{
    if (last - first > FARTHEST_LOOKED)
        return true;
    for (int i = first; i <= last; i++) {
        const Stmt *stmt = list_at(level->forward, i);
        if (!map_has(plan->writes, stmt))
            map_put(plan->writes, stmt, stmt_writes(plan->analysis, stmt));
        if (cells_may_overlap(cells, map_get(plan->writes, stmt)))
            return true;
    }
    return false;
}

bool is_in_reach(const Plan *plan, const Expr *place)
{
    const Var *var = place_variable(place);
    const Stmt *declaration = var ? map_get(plan->declarations, var) : NULL;
    if (!var || var->kind == VAR_GLOBAL || var->is_linear)
        return true;
    return (declaration ? statement_site(plan, declaration).level : plan->outermost)->is_shared;
}

typedef struct {
    Plan *plan;
    Site site; /* of a statement that fills an array */
    bool is_possible;
    Map *own; /* the set of variables that a copy of it declares */
} Replay;

static void check_replayed_load(Expr **slot, void *context)
{
    Replay *replay = context;
    replay->is_possible =
        replay->is_possible && ((*slot)->value || can_load_again(replay->plan, replay->site, *slot));
}

static bool can_fill_again(const Plan *plan, const Var *array)
{
    Replay replay = {(Plan *)plan, .is_possible = true};
    FOR_EACH (Stmt, writer,
              map_has(plan->recalled[true], array) ? NULL : replayed_statements(plan->restoration, array)) {
        replay.site = statement_site(plan, writer);
        FOR_EACH_STMT (stmt, list_of(writer))
            stmt_walk_reads(stmt, check_replayed_load, &replay);
    }
    return replay.is_possible;
}

bool can_load_again(const Plan *plan, Site site, const Expr *place)
{
    const Stmt *stmt = list_at(site.level->forward, site.index);
    if (place_variable(place) && replayed_statements(plan->restoration, place_variable(place)))
        return is_in_reach(plan, place) || can_fill_again(plan, place_variable(place));
    if (!is_in_reach(plan, place) || (is_shadow(place) && !type_is_pointer(place->type)))
        return false;
    LoadFate fate = load_fate(plan->restoration, place, stmt->facts);
    return fate == LOAD_STABLE ||
           (fate == LOAD_RESTORED &&
            !is_written_between(plan, site.level, site.index, site.level->current, place->cells));
}

static bool is_lazy_operand(const Expr *expr, int index)
{
    return index > 0 && (expr->op == OP_SELECT || expr->op == OP_AND || expr->op == OP_OR);
}

static bool has_place(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_place(node);
}

static Expr *already_recorded(const Plan *plan, Site site, const Expr *expr)
{
    const List *records = map_get(plan->records, site.level->forward);
    for (int i = MAX(list_length(records) - NEARBY_RECORDS, 0); i < list_length(records); i++) {
        const Recorded *recorded = list_at(records, i);
        if (!expr_identical(recorded->expr, expr))
            continue;
        bool is_load = expr_is_place(expr) && expr->cells;
        int first = MIN(site.index, recorded->index);
        int last = MAX(site.index, recorded->index) - 1;
        if (first > last || !reads_memory(expr) ||
            (is_load && !is_shadow(expr) && !place_reads_memory(expr) &&
             !is_written_between(plan, site.level, first, last, expr->cells)))
            return expr_copy(recorded->recalled);
    }
    return NULL;
}

static int cost(Plan *plan, Site site, const Expr *expr, bool is_exact);

static int place_cost(Plan *plan, Site site, const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return 0;
    const Expr *base = place->operands[0];
    int total = type_is_pointer(base->type) ? cost(plan, site, base, true) : place_cost(plan, site, base);
    return total + (place->kind == EXPR_ELEMENT ? cost(plan, site, place->operands[1], true) : 0);
}

/* It can't be recorded, since its length travels apart from it. */
static bool is_text_pointer(const Expr *expr)
{
    return type_is_pointer(expr->type) && expr->type->element->is_verbatim;
}

/* It can't be repeated, since it looks into an object that may be gone by then. */
static bool is_type_test(const Expr *expr)
{
    return (expr_is_op(expr, OP_IS_TYPE) || expr_is_op(expr, OP_EXTENDS)) && !is_shadow(expr);
}

/* Whether all of an operand that may not have been evaluated can be left to the backward sweep. */
static bool needs_no_record(const Plan *plan, Site site, const Expr *expr, bool is_exact)
{
    if (is_text_pointer(expr) || is_type_test(expr))
        return false;
    if (expr->kind == EXPR_VAR && expr->value)
        return true;
    if (expr->kind == EXPR_OP
            ? is_exact && !is_exact_operation(expr)
            : expr_is_place(expr) && type_is_scalar(expr->type) && !can_load_again(plan, site, expr))
        return false;
    const Expr *inner = expr->kind == EXPR_ADDRESS ? expr->operands[0] : expr;
    if (expr_is_place(inner) && !is_in_reach(plan, inner))
        return false;
    for (int i = 0; i < inner->count; i++)
        if (!needs_no_record(plan, site, inner->operands[i],
                             inner->kind != EXPR_OP || is_operand_exact(inner, i, is_exact)))
            return false;
    return true;
}

enum { IMPOSSIBLE = 1000 };

/* The records that it takes to compute an expression's root again from its operands. */
static int cost_of_parts(Plan *plan, Site site, const Expr *expr, bool is_exact)
{
    if (expr_is_place(expr))
        return can_load_again(plan, site, expr) ? place_cost(plan, site, expr) : IMPOSSIBLE;
    if (expr->kind == EXPR_ADDRESS)
        return is_in_reach(plan, expr->operands[0]) ? place_cost(plan, site, expr->operands[0]) : IMPOSSIBLE;
    if (is_type_test(expr) || (is_exact && !is_exact_operation(expr) && expr_any(expr, has_place, NULL)))
        return IMPOSSIBLE;
    int total = 0;
    for (int i = 0; i < expr->count; i++) {
        bool is_exact_here = is_operand_exact(expr, i, is_exact);
        if (is_lazy_operand(expr, i) && !needs_no_record(plan, site, expr->operands[i], is_exact_here))
            return IMPOSSIBLE;
        total += cost(plan, site, expr->operands[i], is_exact_here);
    }
    return total;
}

/* Subscripts are recalled one by one, so that an array keeps its dimensions. */
static bool is_subscripts(const Expr *expr)
{
    return expr_is_tuple(expr) || expr_is_op(expr, OP_OFFSET);
}

/* Whether to compute an expression again, at the price of some records, rather than record it. A tie goes to
 * the operands, which others may share, except that a load is no cheaper for having its address. A shadow
 * pointer is always computed, since a local's shadow may be another array in each sweep. */
static bool is_worth_redoing(const Plan *plan, const void *key, const Expr *expr, int records)
{
    if (is_subscripts(expr))
        return true;
    if (expr_is_place(expr) && !expr->value)
        return records == 0;
    CutSide side = plan->cut && type_is_floating(expr->type) && expr->kind == EXPR_OP && records > 0
                       ? cut_side(plan->cut, key)
                       : BEFORE_CUT;
    if (side != BEFORE_CUT)
        return side == PAST_CUT && records < IMPOSSIBLE;
    return records <= 1 || (is_shadow(expr) && records < IMPOSSIBLE);
}

static Expr *cached(const Plan *plan, const void *key, bool is_exact)
{
    const Expr *found = map_get(plan->recalled[true], key);
    return expr_copy(found || is_exact ? found : map_get(plan->recalled[false], key));
}

/* The records that it takes to compute a value again from its definition. */
static int cost_of_definition(Plan *plan, const Value *value, bool is_exact)
{
    const Expr *definition = value_formula(value);
    if (!definition || (value->is_live && expr_any(definition, op_is_expensive, NULL)))
        return IMPOSSIBLE;
    if (!map_has(plan->costs[is_exact], value)) {
        Site site = value_site(plan, value);
        int records = definition->count || !definition->value
                          ? cost_of_parts(plan, site, definition, is_exact)
                          : cost(plan, site, definition, is_exact);
        map_put(plan->costs[is_exact], value, GINT_TO_POINTER(records));
    }
    return map_count(plan->costs[is_exact], value, 0);
}

static bool is_at_hand(const Plan *plan, const Value *value)
{
    return value->kind == VALUE_COUNTER || value->kind == VALUE_UNDEFINED || value->kind == VALUE_ENTRY ||
           value_site(plan, value).level->is_shared;
}

/* The records that an expression adds, taking the best choice at its root: 0 or 1. */
static int cost(Plan *plan, Site site, const Expr *expr, bool is_exact)
{
    const Value *value = expr->kind == EXPR_VAR ? expr->value : NULL;
    is_exact |= !type_is_floating(expr->type);
    if ((expr->count == 0 && expr->kind != EXPR_VAR) || already_recorded(plan, site, expr))
        return 0;
    if (is_text_pointer(expr))
        return IMPOSSIBLE;
    if (!value)
        return MIN(cost_of_parts(plan, site, expr, is_exact), is_subscripts(expr) ? IMPOSSIBLE : 1);
    /* One record serves every trip of a loop that the value comes from outside of. */
    if (is_at_hand(plan, value) || cached(plan, value, is_exact) ||
        value_site(plan, value).level->loop_depth < site.level->loop_depth)
        return 0;
    if (map_has(plan->wanted, value) && (!is_exact || !type_is_floating(expr->type)))
        return 0;
    return MIN(cost_of_definition(plan, value, is_exact), 1);
}

static Expr *recall_parts(Plan *plan, Site site, const Expr *expr, bool is_exact, bool may_record);

static Expr *recall_value(Plan *plan, const Value *value, bool is_exact)
{
    Var *var = value->var;
    Expr *recalled = cached(plan, value->kind == VALUE_COUNTER ? (const void *)var : value, is_exact);
    if (recalled)
        return recalled;
    if (value->kind == VALUE_UNDEFINED)
        return expr_zero(var->type);
    Site site = value_site(plan, value);
    bool is_shared = site.level->is_shared;
    if (value->kind == VALUE_ENTRY && !is_shared)
        return expr_var(map_get(plan->sweeps->twins, var));
    const Expr *definition = is_shared ? NULL : value_formula(value);
    if (definition && is_worth_redoing(plan, value, definition, cost_of_definition(plan, value, is_exact))) {
        recalled = definition->kind == EXPR_OP
                       ? recall_parts(plan, site, definition, is_exact || !type_is_floating(var->type), true)
                       : recall(plan, site, definition, is_exact);
        if (recalled->count > 0) {
            if (var->span.line && type_is_floating(var->type) && definition->kind == EXPR_OP)
                explain(value->stmt->span, "computes '%s' again in the backward sweep", var->name);
            recalled = expr_var(emit_let(&site.level->backward, var->name, recalled));
            recalled->var->is_linear = var->is_linear;
        }
    } else if (definition && expr_is_place(definition) && !can_load_again(plan, site, definition)) {
        recalled = already_recorded(plan, site, definition);
    }
    if (!recalled) {
        recalled = record_value(plan, value);
        is_exact = true;
    }
    map_put(plan->recalled[is_exact], value, recalled);
    return expr_copy(recalled);
}

static void recall_replayed_input(Expr **slot, void *context)
{
    const Replay *replay = context;
    const Expr *expr = *slot;
    if (expr_is_place(expr) && !expr->value)
        note_reread(replay->plan, expr->cells);
    if (expr->kind == EXPR_VAR && !map_has(replay->own, expr->var))
        *slot = expr->value ? recall(replay->plan, replay->site, expr, false)
                            : recall_place(replay->plan, replay->site, expr);
}

static void fill_again(Plan *plan, const Var *array)
{
    FOR_EACH (Stmt, writer, replayed_statements(plan->restoration, array)) {
        Block *copy = block_copy(list_of(writer), map_new());
        Replay replay = {plan, statement_site(plan, writer), .own = map_new()};
        FOR_EACH_STMT (stmt, copy) {
            map_add(replay.own, stmt->var);
            stmt->comment = NULL;
        }
        block_walk(copy, recall_replayed_input, &replay);
        list_add_all(replay.site.level->backward.block, copy);
        explain(writer->span, "runs again in the backward sweep, so that '%s' is not stored", array->name);
    }
}

/* A shadow that the backward sweep can't see is all zeros at this point, so it declares its own. It does the
 * same for an array that it fills again. */
static Expr *recall_variable(Plan *plan, const Expr *place)
{
    const Stmt *declaration = map_get(plan->declarations, place->var);
    Expr *recalled = expr_var(place->var);
    if (declaration && !statement_site(plan, declaration).level->is_shared) {
        if (!cached(plan, place->var, true)) {
            Site site = statement_site(plan, declaration);
            Expr *length = declaration->value ? recall(plan, site, declaration->value, true) : NULL;
            Var *twin = arena_copy(place->var, sizeof *place->var);
            emit_declare(&site.level->backward, twin)->value = length;
            map_put(plan->recalled[true], place->var, expr_var(twin));
            fill_again(plan, place->var);
        }
        recalled = cached(plan, place->var, true);
    }
    recalled->cells = place->value ? NULL : place->cells;
    return recalled;
}

static Expr *recall_any(Plan *plan, Site site, const Expr *expr, bool is_exact, bool may_record);

static Expr *recall_path(Plan *plan, Site site, const Expr *place, bool may_record)
{
    if (place->kind == EXPR_VAR)
        return recall_variable(plan, place);
    const Expr *base = place->operands[0];
    Expr *recalled = expr_shallow_copy(place);
    recalled->operands[0] = type_is_pointer(base->type) ? recall_any(plan, site, base, true, may_record)
                                                        : recall_path(plan, site, base, may_record);
    if (place->kind == EXPR_ELEMENT)
        recalled->operands[1] = recall_any(plan, site, place->operands[1], true, may_record);
    return recalled;
}

Expr *recall_place(Plan *plan, Site site, const Expr *place)
{
    return recall_path(plan, site, place, true);
}

void note_reread(const Plan *plan, const CellSet *cells)
{
    FOR_EACH_CELL (cell, cells)
        map_add(plan->reread, cell->object);
}

static Expr *recall_parts(Plan *plan, Site site, const Expr *expr, bool is_exact, bool may_record)
{
    if (expr_is_place(expr)) {
        note_reread(plan, expr->cells);
        if (type_is_floating(expr->type))
            explain(((const Stmt *)list_at(site.level->forward, site.index))->span,
                    "reads '%s' again in the backward sweep", place_name(expr));
        return recall_path(plan, site, expr, may_record);
    }
    Expr *recalled = expr_shallow_copy(expr);
    if (expr->kind == EXPR_ADDRESS)
        recalled->operands[0] = recall_path(plan, site, expr->operands[0], may_record);
    for (int i = 0; expr->kind == EXPR_OP && i < expr->count; i++)
        recalled->operands[i] = recall_any(plan, site, expr->operands[i], is_operand_exact(expr, i, is_exact),
                                           may_record && !is_lazy_operand(expr, i));
    return recalled;
}

static const char *record_name(const Expr *expr)
{
    while (expr_is_place(expr) && expr->kind == EXPR_ELEMENT)
        expr = expr->operands[0];
    if (expr->kind == EXPR_FIELD && expr->field->name)
        return arena_format("%s_was", expr->field->name);
    return expr->kind == EXPR_VAR         ? arena_format("%s_was", expr->var->name)
           : type_is_integral(expr->type) ? "choice"
                                          : "factor";
}

/* A value that only a branch needs is recorded only when that branch is taken. */
static bool is_better_recorded_here(const Plan *plan, Site site, const Value *value)
{
    if (value_formula(value) || is_at_hand(plan, value) || cached(plan, value, true) || site.level->indexed)
        return false;
    const Level *home = value_site(plan, value).level;
    return home != site.level && home->loop_depth == site.level->loop_depth;
}

static Expr *record_whole(Plan *plan, Site site, const Expr *expr, const char *name)
{
    Expr *recalled = already_recorded(plan, site, expr);
    if (recalled)
        return recalled;
    recalled = record_expr(plan, site, expr, name);
    list_add(map_list(plan->records, site.level->forward), SCRATCH(Recorded, expr, site.index, recalled));
    return expr_copy(recalled);
}

static Expr *recall_any(Plan *plan, Site site, const Expr *expr, bool is_exact, bool may_record)
{
    is_exact |= !type_is_floating(expr->type);
    if (expr->kind == EXPR_VAR && expr->value)
        return is_better_recorded_here(plan, site, expr->value)
                   ? record_whole(plan, site, expr, expr->var->name)
                   : recall_value(plan, expr->value, is_exact);
    if (expr->count == 0 && expr->kind != EXPR_VAR)
        return expr_copy(expr);
    if (expr->type->kind == TYPE_RECORD && !type_contains(expr->type, type_is_scalar))
        return expr_zero(expr->type);
    if (!may_record || is_worth_redoing(plan, expr, expr, cost_of_parts(plan, site, expr, is_exact)))
        return recall_parts(plan, site, expr, is_exact, may_record);
    return record_whole(plan, site, expr, record_name(expr));
}

Expr *recall(Plan *plan, Site site, const Expr *expr, bool is_exact)
{
    return recall_any(plan, site, expr, is_exact, true);
}

Expr *recall_condition(Plan *plan, Site site, const Expr *condition)
{
    bool is_bulky = type_is_described(condition->type) || is_text_pointer(condition);
    int records = condition->kind == EXPR_OP ? cost_of_parts(plan, site, condition, true)
                  : is_bulky                 ? cost(plan, site, condition, true)
                                             : 0;
    return records == 0 || is_shadow(condition) ? recall(plan, site, condition, true)
                                                : record_decision(plan, site);
}
