/* A load that is scattered across the lanes, and that inner loops repeat, is made once into the trip's own
 * memory, where the lanes lie side by side. */
#include "diff/shadows.h"
#include "optimise/lanes/nest.h"

static bool varies_in(const Expr *node, const void *nest)
{
    return is_varying(nest, node);
}

bool is_side_by_side(const Nest *nest, const Stmt *loop, const Expr *place)
{
    if (is_own_place(nest, place))
        return !is_varying(nest, place->operands[1]);
    Polynomial *offset = NULL;
    Polynomial *slope = NULL;
    const Expr *base = place_base(place, &offset);
    long long bytes = 0;
    return !is_varying(nest, base) && polynomial_split(offset, loop->var, &slope, &offset) &&
           polynomial_is_constant(slope, &bytes) && bytes == type_bytes(place->type) &&
           !polynomial_any(offset, varies_in, nest);
}

static bool has_fixed_bounds(const LoopScope *scope, const Stmt *loop)
{
    return is_loop_invariant(scope, loop->value) && is_loop_invariant(scope, loop->limit) &&
           !may_trap(loop->value) && !may_trap(loop->limit);
}

/* Whether the place can be found before the scope's loop, for each trip of `along`. */
static bool is_known_before(const LoopScope *scope, const Stmt *along, const Expr *place)
{
    Polynomial *offset = NULL;
    Polynomial *slope = list_new();
    const Expr *base = place_base(place, &offset);
    return (!along || polynomial_split(offset, along->var, &slope, &offset)) &&
           is_fixed_in(offset, scope->loop) && is_fixed_in(slope, scope->loop) &&
           (!type_is_pointer(base->type) || is_loop_invariant(scope, base)) &&
           !cells_may_overlap(place->cells, scope->writes);
}

static const LoopScope *scope_of(const Nest *nest, Stages *stages, const Stmt *inner)
{
    if (!stages->scopes)
        *stages = (Stages){stages->loop, stmt_writes(nest->analysis, stages->loop), map_new()};
    if (!map_has(stages->scopes, inner)) {
        LoopScope scope = loop_scope(inner, stages->writes);
        map_put(stages->scopes, inner, scratch_copy(&scope, sizeof scope));
    }
    return map_get(stages->scopes, inner);
}

Stage find_stage(const Nest *nest, Stages *stages, const List *around, const Expr *load)
{
    if (!type_is_floating(load->type) || !load->cells || is_own_place(nest, load) || is_shadow(load) ||
        place_reads_memory(load))
        return (Stage){NULL};
    FOR_EACH (Stmt, before, around) {
        const LoopScope *scope = scope_of(nest, stages, before);
        bool is_fixed = true;
        for (int i = before_index; i < list_length(around); i++)
            is_fixed &= has_fixed_bounds(scope, list_at(around, i));
        if (is_fixed && is_known_before(scope, NULL, load))
            return (Stage){before};
        for (int i = before_index + 1; is_fixed && i < list_length(around); i++)
            if (is_known_before(scope, list_at(around, i), load))
                return (Stage){before, list_at(around, i)};
    }
    return (Stage){NULL};
}

typedef struct {
    const Expr *load; /* at the first trip of the loop that it moves with */
    const Stmt *along;
    Var *copy;
} Staged;

typedef struct {
    Nest *nest;
    Stages *stages;
    List *around;
    Map *openings; /* inner loop to the block that goes before it */
    Map *staged;   /* inner loop to a List of Staged */
} Staging;

static Expr *on_trip(const Stmt *along, const Expr *load, Expr *counter)
{
    Expr *copy = expr_copy(load);
    Map *replacements = map_new();
    if (along)
        map_put(replacements, along->var, counter);
    expr_substitute(&copy, replacements);
    copy->cells = load->cells;
    return copy;
}

static Expr *slot_of(Var *copy, const Stmt *along)
{
    return along ? expr_element(expr_var(copy),
                                expr_binary(OP_SUB, expr_var(along->var), expr_copy(along->value)))
                 : expr_var(copy);
}

static Var *emit_copy(const Staging *staging, Stage stage, const Expr *load)
{
    const Stmt *along = stage.along;
    const Type *type = type_unqualified(load->type);
    Builder at = {map_list(staging->openings, stage.before), stage.before->span};
    Var *copy = NEW(Var, place_name(load), along ? type_array(type, LENGTH_UNKNOWN) : type, VAR_LOCAL,
                    .is_scratch = along != NULL);
    map_add(along ? staging->nest->own : staging->nest->varying, copy);
    map_add(staging->nest->inner, copy);
    emit_declare(&at, copy)->value =
        along ? expr_binary(OP_SUB, expr_copy(along->limit), expr_copy(along->value)) : NULL;
    /* Where the loops make no trip, the element need not be there. */
    for (int i = list_index(staging->around, stage.before); i < list_length(staging->around); i++) {
        const Stmt *inner = list_at(staging->around, i);
        if (inner != along)
            at = inside(emit_if(&at, expr_binary(OP_LT, expr_copy(inner->value), expr_copy(inner->limit))));
    }
    const Stmt *filling =
        along ? emit_for(&at, along->var->name, expr_copy(along->value), expr_copy(along->limit)) : NULL;
    emit_assign(&(Builder){filling ? filling->body : at.block, at.span}, slot_of(copy, filling),
                on_trip(along, load, filling ? expr_var(filling->var) : NULL));
    return copy;
}

static bool is_same_run(const Staged *staged, const Stmt *along, const Expr *load)
{
    if (!along || !staged->along)
        return along == staged->along && expr_equal(staged->load, load);
    return expr_equal(along->value, staged->along->value) && expr_equal(along->limit, staged->along->limit) &&
           expr_equal(on_trip(staged->along, staged->load, expr_var(along->var)), on_trip(NULL, load, NULL));
}

static bool is_declared_within(const Expr *node, const void *context)
{
    const Stage *stage = context;
    return node->kind == EXPR_VAR && (!stage->along || node->var != stage->along->var) &&
           map_has(loop_scope(stage->before, NULL).changing, node->var);
}

static void stage_load(Expr **slot, void *context)
{
    const Staging *staging = context;
    const Expr *load = *slot;
    if (load->value || !is_varying(staging->nest, load) ||
        is_side_by_side(staging->nest, staging->stages->loop, load))
        return;
    Stage stage = find_stage(staging->nest, staging->stages, staging->around, load);
    if (!stage.before || expr_any(load, is_declared_within, &stage))
        return;
    Var *copy = NULL;
    FOR_EACH (Staged, staged, map_list(staging->staged, stage.before))
        copy = is_same_run(staged, stage.along, load) ? staged->copy : copy;
    if (!copy) {
        copy = emit_copy(staging, stage, load);
        list_add(map_list(staging->staged, stage.before), NEW(Staged, load, stage.along, copy));
    }
    *slot = slot_of(copy, stage.along);
}

static void stage_in_block(Staging staging, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (runs_per_lane(staging.nest, stmt)) {
            if (!expr_any(stmt->value, op_is_lazy, NULL))
                expr_walk_reads(&stmt->value, stage_load, &staging);
            continue;
        }
        Staging inside = staging;
        inside.around = stmt->kind == STMT_FOR ? list_copy(staging.around) : list_new();
        if (stmt->kind == STMT_FOR)
            list_add(inside.around, stmt);
        stage_in_block(inside, stmt->body);
        stage_in_block(inside, stmt->other);
    }
}

static bool add_opening(Builder *at, Stmt *stmt, void *openings)
{
    list_add_all(at->block, map_get(openings, stmt));
    return false;
}

void stage_loads(Nest *nest, Stmt *loop)
{
    Staging staging = {nest, &(Stages){loop}, list_new(), map_new(), map_new()};
    stage_in_block(staging, loop->body);
    block_rewrite(loop->body, add_opening, staging.openings);
}
