/* Compares what the innermost loops cost as they are with what they would cost in lanes. */
#include "optimise/accesses.h"
#include "optimise/costs.h"
#include "optimise/lanes/nest.h"
#include "optimise/vectorise.h"

#include <math.h>

typedef struct {
    const Nest *nest;
    Stages stages;
    List *around;
    double weight;
    double as_it_is, in_lanes;
} Estimate;

static bool is_counter(const Expr *node, const void *around)
{
    FOR_EACH (Stmt, loop, around)
        if (node->kind == EXPR_VAR && node->var == loop->var)
            return true;
    return false;
}

static void price_load(Expr **slot, void *context)
{
    Estimate *estimate = context;
    const Expr *place = *slot;
    if (!place->value && is_varying(estimate->nest, place) &&
        !is_side_by_side(estimate->nest, estimate->stages.loop, place) &&
        !find_stage(estimate->nest, &estimate->stages, estimate->around, place).before)
        estimate->in_lanes += estimate->weight * COST_OF_SCATTERED_ELEMENT;
}

/* Vectors along the inner loop have to be put together too, unless its elements lie side by side. */
static void price_inner_access(Expr **slot, void *context)
{
    Estimate *estimate = context;
    const Expr *place = *slot;
    Polynomial *offset = NULL;
    Polynomial *slope = NULL;
    long long bytes = 0;
    if (place->kind != EXPR_ELEMENT || !type_is_floating(place->type))
        return;
    place_base(place, &offset);
    if (!polynomial_split(offset, ((const Stmt *)list_last(estimate->around))->var, &slope, &offset) ||
        !polynomial_is_constant(slope, &bytes) || ABS(bytes) > type_bytes(place->type))
        estimate->as_it_is += estimate->weight * COST_OF_SCATTERED_ELEMENT;
}

/* `speedup` is what the loop around the statement gains as it is. */
static void price_lane_statement(Estimate *estimate, Stmt *outer, double speedup)
{
    double work = block_cost(list_of(outer));
    bool is_scalar = has_exact_call(outer) || block_has_loop(list_of(outer));
    FOR_EACH_STMT (stmt, list_of(outer)) {
        stmt_walk_reads(stmt, price_load, estimate);
        if (speedup > 1)
            stmt_walk_unshared(stmt, price_inner_access, estimate);
        if (stmt->kind != STMT_ASSIGN || stmt->target->value ||
            is_side_by_side(estimate->nest, estimate->stages.loop, stmt->target))
            continue;
        estimate->in_lanes += estimate->weight * (is_varying(estimate->nest, stmt->target)
                                                      ? COST_OF_SCATTERED_ELEMENT
                                                      : (double)COST_OF_SUMMING_LANES / LANES);
    }
    estimate->as_it_is += estimate->weight * work / speedup;
    /* Even scalar calls overlap, once they no longer wait for each other. */
    estimate->in_lanes += estimate->weight * work /
                          (!is_scalar              ? VECTOR_SPEEDUP
                           : has_exact_call(outer) ? OVERLAP_SPEEDUP
                                                   : speedup);
}

static bool is_vectorisable(const Nest *nest, Stmt *loop)
{
    if (!map_has(nest->vectorisable, loop))
        map_put(nest->vectorisable, loop, would_vectorise(nest->analysis, loop) ? loop : NULL);
    return map_get(nest->vectorisable, loop) != NULL;
}

static void price_block(Estimate *estimate, const Block *block, double speedup)
{
    FOR_EACH (Stmt, stmt, block) {
        if (runs_per_lane(estimate->nest, stmt)) {
            price_lane_statement(estimate, stmt, speedup);
        } else if (stmt->kind == STMT_FOR) {
            bool is_short = expr_any(stmt->value, is_counter, estimate->around) ||
                            expr_any(stmt->limit, is_counter, estimate->around);
            double inner = block_has_loop(stmt->body) || !is_vectorisable(estimate->nest, stmt) ? 1
                           : is_short ? SHORT_LOOP_SPEEDUP
                                      : VECTOR_SPEEDUP;
            double weight = estimate->weight;
            estimate->weight *= guessed_trips(stmt);
            list_add(estimate->around, stmt);
            price_block(estimate, stmt->body, inner);
            list_remove(estimate->around, stmt);
            estimate->weight = weight;
        } else {
            price_block(estimate, stmt->body, speedup);
            price_block(estimate, stmt->other, speedup);
        }
    }
}

/* An array this short that the trips go through leaves no room for a strip. */
static void find_short_array(Expr **slot, void *context)
{
    Estimate *estimate = context;
    const Type *array = (*slot)->kind == EXPR_ELEMENT ? (*slot)->operands[0]->type : &type_void;
    if (array->kind == TYPE_ARRAY && array->length != LENGTH_UNKNOWN && array->length < LANES &&
        !is_own_place(estimate->nest, *slot) &&
        polynomial_any(polynomial_of((*slot)->operands[1]), is_counter, estimate->nest->loops))
        estimate->in_lanes = INFINITY;
}

double lanes_speedup(const Nest *nest)
{
    Estimate estimate = {nest, .around = list_new(), .weight = 1};
    FOR_EACH (Stmt, loop, nest->loops) {
        estimate.stages = (Stages){loop};
        price_block(&estimate, loop->body, 1);
        block_walk_unshared(loop->body, find_short_array, &estimate);
    }
    return estimate.in_lanes > 0 ? estimate.as_it_is / estimate.in_lanes : 1;
}
