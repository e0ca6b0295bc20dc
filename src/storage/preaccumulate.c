#include "storage/preaccumulate.h"

#include "base/explanations.h"
#include "diff/shadows.h"
#include "storage/cut.h"
#include "storage/jacobian.h"

#include <math.h>

enum { MOST_VERTICES = 200 };

/* What one linear statement added to the graph. */
typedef struct {
    Stmt *stmt;
    List *coefficients; /* of Slope */
    List *inputs;       /* the vertices that it is the first to read */
    List *results;      /* those of its parts, and last its own */
} Step;

/* Statements with no branch, loop or call among them. */
typedef struct {
    Jacobian jacobian;
    const Type *type;
    List *steps;
    Map *vertices; /* of each linear Value */
    List *loads;   /* the vertices of the derivatives in memory that no store has followed */
    Map *uses;     /* how often each Value is read, outside the graph */
} Run;

static bool is_product(const Expr *expr)
{
    return expr_is_op(expr, OP_MUL) || expr_is_op(expr, OP_DIV) || expr_is_op(expr, OP_STRONG_MUL) ||
           expr_is_op(expr, OP_STRONG_DIV);
}

/* Whether a graph with slopes of this type can say the same. */
static bool fits_graph(const Expr *linear, const Type *type)
{
    if (!type_same(linear->type, type))
        return false;
    if (!is_shadow(linear) || expr_is_place(linear))
        return true;
    if (linear->op == OP_SELECT
            ? may_trap(linear) || type_is_pointer(linear->operands[0]->type)
            : !is_product(linear) && linear->op != OP_ADD && linear->op != OP_SUB && linear->op != OP_NEG)
        return false;
    for (int i = linear->op == OP_SELECT; i < linear->count; i++)
        if (!fits_graph(linear->operands[i], type))
            return false;
    return true;
}

static Vertex *vertex_of_place(const Run *run, const Expr *place)
{
    Vertex *vertex = place->value ? map_get(run->vertices, place->value) : NULL;
    if (place->value)
        map_count(run->uses, place->value, -1);
    FOR_EACH (Vertex, load, place->value || place_reads_memory(place) ? NULL : run->loads)
        vertex = expr_identical(load->place, place) ? load : vertex;
    if (vertex)
        return vertex;
    vertex = jacobian_add_vertex(&run->jacobian);
    vertex->place = (Expr *)place;
    list_add(((const Step *)list_last(run->steps))->inputs, vertex);
    if (place->value)
        map_put(run->vertices, place->value, vertex);
    else
        list_add(run->loads, vertex);
    return vertex;
}

static Slope *coefficient(const Run *run, Expr *value, bool is_strong)
{
    Slope *slope = slope_of(value, is_strong);
    list_add(((const Step *)list_last(run->steps))->coefficients, slope);
    return slope;
}

static Slope *constant(const Run *run, int number)
{
    return slope_of(expr_number(run->type, number), false);
}

static Vertex *vertex_of(Run *run, const Expr *linear);

static void add_edges(Run *run, Vertex *to, const Expr *linear, Slope *slope)
{
    if (!is_shadow(linear))
        return;
    if (expr_is_place(linear)) {
        jacobian_connect(&run->jacobian, vertex_of_place(run, linear), to, slope);
    } else if (is_product(linear)) {
        int side = is_shadow(linear->operands[1]);
        Expr *factor = expr_copy(linear->operands[!side]);
        if (linear->op == OP_DIV || linear->op == OP_STRONG_DIV)
            factor = expr_binary(OP_DIV, expr_number(run->type, 1), factor);
        Slope *own = coefficient(run, factor, linear->op == OP_STRONG_MUL || linear->op == OP_STRONG_DIV);
        jacobian_connect(&run->jacobian, vertex_of(run, linear->operands[side]), to,
                         slope_product(slope, own));
    } else if (linear->op == OP_SELECT) {
        for (int side = 1; side <= 2; side++) {
            Expr *share = expr_select(expr_copy(linear->operands[0]), expr_number(run->type, side == 1),
                                      expr_number(run->type, side == 2));
            if (is_shadow(linear->operands[side]))
                jacobian_connect(&run->jacobian, vertex_of(run, linear->operands[side]), to,
                                 slope_product(slope, coefficient(run, share, false)));
        }
    } else {
        for (int i = 0; i < linear->count; i++)
            add_edges(run, to, linear->operands[i],
                      linear->op != OP_ADD && i == linear->count - 1 ? slope_product(slope, constant(run, -1))
                                                                     : slope);
    }
}

static Vertex *new_result(Run *run, const Expr *linear)
{
    Vertex *vertex = jacobian_add_vertex(&run->jacobian);
    add_edges(run, vertex, linear, constant(run, 1));
    list_add(((const Step *)list_last(run->steps))->results, vertex);
    return vertex;
}

static Vertex *vertex_of(Run *run, const Expr *linear)
{
    return expr_is_place(linear) ? vertex_of_place(run, linear) : new_result(run, linear);
}

/* An increment stays one, so that it can still be done in any order. Returns the slot of what it adds. */
static Expr **gain_of(Stmt *stmt)
{
    Expr *value = stmt->value;
    bool is_increment = (expr_is_op(value, OP_ADD) || expr_is_op(value, OP_SUB)) &&
                        expr_equal(value->operands[0], stmt->target) && !stmt->target->value;
    return is_increment ? &value->operands[1] : &stmt->value;
}

static void add_step(Run *run, Stmt *stmt)
{
    list_add(run->steps, SCRATCH(Step, stmt, list_new(), list_new(), list_new()));
    Vertex *vertex = new_result(run, *gain_of(stmt));
    if (stmt->target->value)
        map_put(run->vertices, stmt->target->value, vertex);
}

/* ---- Writing the run again ---- */

static Expr *slope_value(Builder *at, Slope *slope)
{
    if (!slope->value) {
        Expr *a = slope_value(at, slope->operands[0]);
        Expr *b = slope_value(at, slope->operands[1]);
        const Type *type = a->type;
        const Expr *opposite = slope->op != OP_MUL     ? NULL
                               : expr_is_number(a, -1) ? b
                               : expr_is_number(b, -1) ? a
                                                       : NULL;
        if (opposite && opposite->kind == EXPR_REAL)
            return expr_number(opposite->type, -expr_real(opposite));
        Expr *value = opposite ? expr_negate(expr_copy(opposite)) : expr_op(slope->op, type, a, b, NULL);
        if (slope->uses == 1)
            return value;
        slope->value = expr_var(emit_let(at, "slope", value));
    }
    return expr_copy(slope->value);
}

static void count_slope(Slope *slope, int uses)
{
    for (int i = 0; i < 2 && slope->op && !slope->uses; i++)
        count_slope(slope->operands[i], 1);
    slope->uses += uses;
}

/* A slope that an edge has gets a name, and so does one that several others use. */
static void count_slopes(const Jacobian *jacobian)
{
    FOR_EACH (Vertex, vertex, jacobian->vertices)
        FOR_EACH (Edge, edge, vertex->in)
            if (jacobian_has_edge(jacobian, edge))
                count_slope(edge->slope, 2);
}

static Expr *linear_value(const Run *run, Builder *at, const Vertex *vertex)
{
    Expr *sum = NULL;
    FOR_EACH (Edge, edge, vertex->in) {
        if (!jacobian_has_edge(&run->jacobian, edge))
            continue;
        Expr *slope = slope_value(at, edge->slope);
        Expr *term = expr_copy(edge->from->place);
        if (slope->kind == EXPR_VAR)
            slope->var->is_partial = true;
        if (expr_is_number(slope, -1))
            term = expr_negate(term);
        else if (!expr_is_number(slope, 1))
            term = expr_op(edge->slope->is_strong ? OP_STRONG_MUL : OP_MUL, run->type, term, slope, NULL);
        sum = sum ? expr_binary(OP_ADD, sum, term) : term;
    }
    return sum ? sum : expr_zero(run->type);
}

static void hold(Builder *at, Vertex *vertex, Expr *linear)
{
    Var *held = emit_let(at, "tempb", linear);
    held->is_linear = ((Stmt *)list_last(at->block))->is_linear = true;
    vertex->place = expr_var(held);
}

static bool is_read_later(const Run *run, const Step *step, const Vertex *vertex)
{
    FOR_EACH (Edge, edge, vertex->out)
        if (jacobian_has_edge(&run->jacobian, edge) && !list_has(step->results, edge->to))
            return true;
    return false;
}

/* Coefficients and inputs are taken where they were, since what they read may change later in the run. */
static void write_step(const Run *run, Builder *at, const Step *step)
{
    FOR_EACH (Slope, slope, step->coefficients)
        if (slope->value->kind != EXPR_REAL)
            slope->value = expr_var(emit_let(at, "slope", slope->value));
    FOR_EACH (Vertex, input, step->inputs)
        if (is_read_later(run, step, input))
            hold(at, input, expr_copy(input->place));
    Vertex *own = list_last(step->results);
    FOR_EACH (Vertex, result, step->results)
        if (jacobian_has_vertex(&run->jacobian, result) && (result != own || is_read_later(run, step, own)))
            hold(at, result, linear_value(run, at, result));
    if (own->is_needed) {
        *gain_of(step->stmt) = own->place ? expr_copy(own->place) : linear_value(run, at, own);
        list_add(at->block, step->stmt);
    }
}

/* ---- Choosing ---- */

typedef struct {
    const Restoration *restoration;
    Map *uses;
    Map *written; /* linear statement to the block that takes its place */
} Survey;

static int origin_of(const Expr *load, const Stmt *stmt, void *restoration)
{
    return load_fate(restoration, load, stmt->facts) == LOAD_LOST ? NETWORK_SOURCE : AT_HAND;
}

/* For one trip, as it stands. A costly operation that the backward sweep would repeat counts for a little. */
static double records_for(const Survey *survey, const List *linear)
{
    g_autoptr(Network) network = network_new();
    const Cut *cut = cut_new(network, origin_of, (void *)survey->restoration);
    bool is_costly = false;
    FOR_EACH (Stmt, stmt, linear) {
        cut_need(cut, stmt->value, stmt, false);
        is_costly |= expr_any(stmt->value, op_is_costly, NULL);
    }
    double records = network_solve(network) / ((const Stmt *)list_last(linear))->facts->weight;
    return round(records) + (is_costly ? 0.5 : 0);
}

static void consider_run(const Survey *survey, const List *linear)
{
    double records = list_length(linear) ? records_for(survey, linear) : 0;
    if (records <= 1)
        return;
    const Stmt *last = list_last(linear);
    Run run = {{list_new()}, type_unqualified(last->target->type), list_new(), map_new(), list_new(),
               survey->uses};
    FOR_EACH (Stmt, stmt, linear) {
        add_step(&run, stmt);
        if (list_length(run.jacobian.vertices) > MOST_VERTICES)
            return;
        if (!stmt->target->value)
            list_truncate(run.loads, 0);
    }
    FOR_EACH (Step, step, run.steps)
        ((Vertex *)list_last(step->results))->is_needed =
            !step->stmt->target->value || map_count(run.uses, step->stmt->target->value, 0) > 0;
    jacobian_eliminate(&run.jacobian);
    if (!run.jacobian.steps || run.jacobian.variable >= records)
        return;
    explain(last->span, "works out the %d slopes of these statements in the forward sweep",
            run.jacobian.variable);
    count_slopes(&run.jacobian);
    FOR_EACH (Step, step, run.steps) {
        Builder at = {map_list(survey->written, step->stmt), step->stmt->span};
        write_step(&run, &at, step);
        FOR_EACH (Stmt, added, at.block)
            added->facts = step->stmt->facts;
    }
}

static void survey_block(const Survey *survey, const Block *block)
{
    List *linear = list_new();
    FOR_EACH (Stmt, stmt, block) {
        const Stmt *previous = list_last(linear);
        bool is_step = stmt->is_linear && stmt->facts && stmt->facts->is_repeated &&
                       stmt->target->type->kind == TYPE_REAL &&
                       fits_graph(stmt->value, (previous ? previous : stmt)->target->type);
        bool may_pass = stmt->kind == STMT_DECLARE ||
                        (stmt->kind == STMT_BLOCK && !list_length(stmt->body)) ||
                        (stmt->kind == STMT_ASSIGN && !is_shadow(stmt->target));
        if (is_step) {
            list_add(linear, stmt);
        } else if (!may_pass) {
            consider_run(survey, linear);
            list_truncate(linear, 0);
            survey_block(survey, stmt->body);
            survey_block(survey, stmt->other);
        }
    }
    consider_run(survey, linear);
}

static void count_uses(const Expr *expr, Map *uses)
{
    if (expr->kind == EXPR_VAR && expr->var->is_linear)
        map_count(uses, expr->value, 1);
    for (int i = 0; type_is_floating(expr->type) && i < expr->count; i++)
        count_uses(expr->operands[i], uses);
}

static bool put_written(Builder *at, Stmt *stmt, void *written)
{
    list_add_all(at->block, map_get(written, stmt));
    return map_has(written, stmt);
}

void preaccumulate(Function *function, const Restoration *restoration)
{
    Survey survey = {restoration, map_new(), map_new()};
    const Values *values = values_build(function);
    FOR_EACH (Value, value, values->all)
        FOR_EACH (Value, operand, value->is_used && value->var->is_linear ? value->operands : NULL)
            map_count(survey.uses, operand, 1);
    FOR_EACH_STMT (stmt, function->body)
        FOR_EACH_EXPR (expr, stmt)
            if (!stmt_sets_whole(stmt, expr))
                count_uses(expr, survey.uses);
    survey_block(&survey, function->body);
    if (map_size(survey.written))
        block_rewrite(function->body, put_written, survey.written);
}
