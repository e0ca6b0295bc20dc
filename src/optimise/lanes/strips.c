/* Rewrites a loop's body to run a strip of trips at once. Runs of statements that differ between lanes go in
 * loops over the lanes; what several such loops share becomes an array. */
#include "diff/shadows.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"
#include "optimise/dead.h"
#include "optimise/lanes/nest.h"

enum { LARGEST_REPEATED = 24 };

typedef struct {
    Nest *nest;
    const Stmt *loop;
    Var *start;
    List *runs;    /* the loops over the lanes */
    Map *homes;    /* run, or the declaration of a varying register, to its block */
    Map *declared; /* varying register to its declaration */
    Map *arrays;   /* varying register to the array that takes its place */
} Strip;

/* Where a block's statements go. */
typedef struct {
    Builder at;
    Stmt *run;   /* not yet in the block, so what is the same for all lanes can still go before it */
    Block *sums; /* go after the run */
} Output;

static Expr *lane_count(void)
{
    return expr_integer(&type_int, LANES);
}

static void end_run(Output *output)
{
    if (output->run)
        list_add(output->at.block, output->run);
    list_add_all(output->at.block, output->sums);
    output->run = NULL;
    list_truncate(output->sums, 0);
}

static Stmt *emit_lanes(Builder *at)
{
    return emit_for(at, "lane", expr_zero(&type_int), lane_count());
}

static Builder in_run(const Strip *strip, Output *output)
{
    if (!output->run) {
        output->run = emit_lanes(&(Builder){list_new(), output->at.span});
        list_add(strip->runs, output->run);
        map_put(strip->homes, output->run, output->at.block);
    }
    return (Builder){output->run->body, output->at.span};
}

static void declare_varying(const Strip *strip, Output *output, Var *var)
{
    map_add(strip->nest->varying, var);
    map_put(strip->declared, var, emit_declare(&output->at, var));
    map_put(strip->homes, map_get(strip->declared, var), output->at.block);
}

static Expr *in_own_variable(const Strip *strip, Output *output, const Stmt *origin, const char *name,
                             Expr *value)
{
    Var *var = var_new(name, type_unqualified(value->type));
    declare_varying(strip, output, var);
    Builder at = in_run(strip, output);
    emit_assign(&at, expr_var(var), value)->facts = origin->facts;
    return expr_var(var);
}

/* Each call gets a scalar loop to itself, so that the arithmetic around it is still done on vectors. */
static void isolate_calls(const Strip *strip, Output *output, const Stmt *origin, Expr **slot)
{
    Expr *expr = *slot;
    for (int i = 0; expr->kind == EXPR_OP && i < (op_is_lazy(expr, NULL) ? 1 : expr->count); i++)
        isolate_calls(strip, output, origin, &expr->operands[i]);
    if (!op_is_expensive(expr, NULL))
        return;
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i]->count)
            expr->operands[i] = in_own_variable(strip, output, origin, "argument", expr->operands[i]);
    end_run(output);
    *slot = in_own_variable(strip, output, origin, "exact", expr);
    end_run(output);
}

static bool hinders_vectors(const Strip *strip, const Stmt *outer)
{
    FOR_EACH_STMT (stmt, list_of((void *)outer)) {
        bool is_scatter = stmt->kind == STMT_ASSIGN && is_own_place(strip->nest, stmt->target) &&
                          is_varying(strip->nest, stmt->target->operands[1]);
        if (stmt_is_loop(stmt) || is_scatter)
            return true;
    }
    return has_exact_call(outer);
}

static Expr *share_at(Var *shares, Expr *index)
{
    return expr_element(expr_var(shares), index);
}

/* Adds halves to each other. Compilers do this far better than a reduction over so few trips. */
static Expr *emit_total(Builder *at, Var *shares)
{
    for (int half = LANES / 2; half >= 4; half /= 2) {
        Stmt *loop = emit_for(at, "lane", expr_zero(&type_int), expr_integer(&type_int, half));
        emit_assign(&(Builder){loop->body, at->span}, share_at(shares, expr_var(loop->var)),
                    expr_binary(OP_ADD, share_at(shares, expr_var(loop->var)),
                                share_at(shares, expr_plus(expr_var(loop->var), half))));
        loop->is_simd = true;
    }
    Expr *pairs[2];
    for (int i = 0; i < 2; i++)
        pairs[i] = expr_binary(OP_ADD, share_at(shares, expr_integer(&type_int, i)),
                               share_at(shares, expr_integer(&type_int, i + 2)));
    return expr_binary(OP_ADD, pairs[0], pairs[1]);
}

/* Where all lanes add to one element, each keeps its share until the run ends. */
static void collect_shares(const Strip *strip, Output *output, Stmt *outer)
{
    FOR_EACH_STMT (stmt, list_of(outer)) {
        Expr *target = stmt->target;
        if (stmt->kind != STMT_ASSIGN || target->value || !type_is_floating(target->type) ||
            is_varying(strip->nest, target) || !incremented_operand(stmt) ||
            (place_variable(target) && map_has(strip->nest->inner, place_variable(target))))
            continue;
        Builder run = in_run(strip, output);
        Var *shares = NEW(Var, "shares", type_array(type_unqualified(target->type), LANES), VAR_LOCAL,
                          .is_linear = is_shadow(target), .is_tape = true);
        emit_declare(&output->at, shares);
        stmt->target = share_at(shares, expr_var(output->run->var));
        Expr **old = incremented_operand(&(Stmt){STMT_ASSIGN, .target = target, .value = stmt->value});
        *old = stmt == outer ? expr_zero(target->type) : expr_copy(stmt->target);
        if (stmt != outer)
            emit_assign(&run, expr_copy(stmt->target), expr_zero(target->type));
        Builder after = {output->sums, stmt->span};
        Var *total = emit_let(&after, "total", emit_total(&after, shares));
        /* Where no lane gets that far, the element need not be there. */
        if (stmt != outer)
            after = inside(emit_if(&after, expr_binary(OP_NE, expr_var(total), expr_zero(total->type))));
        emit_assign(&after, target, expr_binary(OP_ADD, expr_copy(target), expr_var(total)));
    }
}

static void add_lane_statement(const Strip *strip, Output *output, Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN && has_exact_call(stmt))
        isolate_calls(strip, output, stmt, &stmt->value);
    bool is_apart = hinders_vectors(strip, stmt);
    if (is_apart)
        end_run(output);
    collect_shares(strip, output, stmt);
    list_add(in_run(strip, output).block, stmt);
    if (is_apart)
        end_run(output);
}

/* A value that differs between lanes goes on the stack of arrays. Returns where this lane's is. */
static Expr *emit_stacked(const Strip *strip, Output *output, const char *routine, const Type *type)
{
    Var *stacked = emit_runtime_let(&output->at, "stacked", type_pointer(type), routine, lane_count(),
                                    expr_sizeof(type), NULL);
    map_add(strip->nest->own, stacked);
    stacked->is_tape = true;
    return expr_element(expr_var(stacked), expr_zero(&type_int));
}

static void add_call(const Strip *strip, Output *output, Stmt *call)
{
    Expr *first = list_at(call->arguments, 0);
    bool is_pop = g_str_has_prefix(stmt_callee(call)->name, "adjoin_pop_");
    if (!is_pop)
        end_run(output);
    if (is_pop && call->target && map_has(strip->nest->varying, call->target->var)) {
        Expr *stacked = emit_stacked(strip, output, "adjoin_pop_array", type_unqualified(call->target->type));
        Builder at = in_run(strip, output);
        emit_assign(&at, call->target, stacked);
    } else if (list_length(call->arguments) == 1 && !call->target && is_varying(strip->nest, first)) {
        Expr *stacked = emit_stacked(strip, output, "adjoin_push_array", map_get(strip->nest->popped, call));
        Builder at = in_run(strip, output);
        emit_assign(&at, stacked,
                    expr_is_op(first, OP_CONVERT) && type_is_integral(first->type) ? first->operands[0]
                                                                                   : first);
    } else {
        if (call->target && map_has(strip->nest->own, call->target->var) && first) {
            call->arguments->pdata[0] = expr_binary(OP_MUL, first, lane_count());
            call->target->var->is_tape = true;
        }
        list_add(output->at.block, call);
    }
}

static void widen_array(Stmt *declaration)
{
    Var *array = declaration->var;
    const Type *type = array->type;
    array->type = type_array(type->element, declaration->value ? LENGTH_UNKNOWN : type->length * LANES);
    array->is_tape = array->is_scratch = true;
    if (declaration->value)
        declaration->value = expr_binary(OP_MUL, declaration->value, lane_count());
}

static bool is_still_needed(const Output *output, const Var *var)
{
    return output->run && (map_has(mentioned_variables(output->run->body), var) ||
                           map_has(mentioned_variables(output->sums), var));
}

static void split_block(const Strip *strip, Block *block)
{
    List *statements = list_copy(block);
    Output output = {{block, strip->loop->span}, NULL, list_new()};
    list_truncate(block, 0);
    FOR_EACH (Stmt, stmt, statements) {
        output.at.span = stmt->span;
        if (runs_per_lane(strip->nest, stmt)) {
            add_lane_statement(strip, &output, stmt);
        } else if (stmt->kind == STMT_CALL) {
            add_call(strip, &output, stmt);
        } else if (stmt->kind == STMT_DECLARE && map_has(strip->nest->varying, stmt->var)) {
            declare_varying(strip, &output, stmt->var);
        } else {
            if (stmt->kind == STMT_DECLARE && stmt->var->type->kind == TYPE_ARRAY)
                widen_array(stmt);
            if (stmt->body || (stmt->target && is_still_needed(&output, stmt->target->var)))
                end_run(&output);
            if (stmt->body)
                split_block(strip, stmt->body);
            if (stmt->other)
                split_block(strip, stmt->other);
            list_add(block, stmt);
        }
    }
    end_run(&output);
}

static Var *array_for(const Strip *strip, const Var *var)
{
    Var *array = NEW(Var, var->name, type_array(type_unqualified(var->type), LANES), VAR_LOCAL,
                     .is_linear = var->is_linear, .is_tape = true);
    map_put(strip->arrays, var, array);
    return array;
}

typedef struct {
    Map *users; /* register to the one run that mentions it, or to itself if there are several */
    Stmt *run;
} Usage;

static void note_user(Expr **slot, void *context)
{
    const Usage *usage = context;
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var)
        map_put(usage->users, var,
                !map_has(usage->users, var) || map_get(usage->users, var) == usage->run ? (void *)usage->run
                                                                                        : var);
}

/* A register that one run has to itself stays one, and is declared there. */
static void place_registers(const Strip *strip, const Block *body)
{
    Usage usage = {map_new(), NULL};
    FOR_EACH (Stmt, run, strip->runs) {
        usage.run = run;
        block_walk(run->body, note_user, &usage);
    }
    FOR_EACH_STMT (stmt, body) {
        Var *var = stmt->var;
        if (!var || map_get(strip->declared, var) != stmt)
            continue;
        Stmt *run = map_get(usage.users, var);
        if (run && (void *)run != var && map_get(strip->homes, run) == map_get(strip->homes, stmt)) {
            list_insert(run->body, 0, arena_copy(stmt, sizeof *stmt));
            leave_anchor(stmt);
        } else {
            stmt->var = array_for(strip, var);
        }
    }
}

typedef struct {
    const Strip *strip;
    Var *lane; /* NULL outside a run */
} Lane;

static void put_in_lane(Expr **slot, void *context)
{
    const Lane *lane = context;
    const Strip *strip = lane->strip;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR && expr->var == strip->loop->var) {
        *slot = expr_binary(OP_ADD, expr_var(strip->start), expr_var(lane->lane));
    } else if (expr->kind == EXPR_VAR && map_has(strip->arrays, expr->var)) {
        *slot = expr_element(expr_var(map_get(strip->arrays, expr->var)), expr_var(lane->lane));
    } else if (is_own_place(strip->nest, expr)) {
        Expr *index = expr_binary(OP_MUL, expr_convert(&type_offset, expr->operands[1]), lane_count());
        *slot = expr_element(expr_var(expr->operands[0]->var),
                             lane->lane ? expr_binary(OP_ADD, index, expr_var(lane->lane)) : index);
        (*slot)->cells = expr->cells;
        expr->operands[0]->var->is_in_lanes = true;
    }
}

static void put_block_in_lanes(const Strip *strip, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->kind == STMT_FOR && map_has(strip->homes, stmt)) {
            block_walk(stmt->body, put_in_lane, &(Lane){strip, stmt->var});
            continue;
        }
        stmt_walk(stmt, put_in_lane, &(Lane){strip, NULL});
        put_block_in_lanes(strip, stmt->body);
        put_block_in_lanes(strip, stmt->other);
    }
}

typedef struct {
    const Nest *nest;
    Map *assignments, *replacements;
} Repeating;

static bool is_unfit_to_repeat(const Expr *node, const void *context)
{
    const Repeating *repeating = context;
    return expr_is_op(node, OP_DIV) || expr_is_op(node, OP_REM) ||
           (node->kind != EXPR_ADDRESS && node->kind != EXPR_ELEMENT && type_is_floating(node->type)) ||
           (node->kind == EXPR_VAR &&
            map_count(repeating->assignments, node->var, 0) > map_has(repeating->nest->inner, node->var));
}

/* Subscripts and pointers are written out where they are used, so that each run shows how it moves. */
static void repeat_addresses(const Nest *nest, const Stmt *loop, const Values *values)
{
    Map *merged = map_new();
    FOR_EACH (Value, value, values->all)
        FOR_EACH (Value, operand, value->is_used ? value->operands : NULL)
            map_add(merged, operand);
    Repeating repeating = {nest, map_new(), map_new()};
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt_assigned(stmt))
            map_count(repeating.assignments, stmt_assigned(stmt), 1);
    FOR_EACH_STMT (stmt, loop->body) {
        Var *var = stmt->kind == STMT_ASSIGN && stmt->target->value ? stmt->target->var : NULL;
        bool is_address =
            var && !type_is_floating(var->type) && !map_has(nest->own, var) && map_has(nest->inner, var) &&
            map_count(repeating.assignments, var, 0) == 1 && !reads_memory(stmt->value) &&
            !expr_any(stmt->value, is_unfit_to_repeat, &repeating) && !map_has(merged, stmt->target->value);
        Expr **slots[] = {&stmt->value, &stmt->limit, is_address ? NULL : &stmt->target};
        for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
            if (slots[i] && *slots[i]) {
                *slots[i] = expr_copy(*slots[i]);
                expr_substitute(slots[i], repeating.replacements);
            }
        for (int i = 0; i < list_length(stmt->arguments); i++) {
            stmt->arguments->pdata[i] = expr_copy(list_at(stmt->arguments, i));
            expr_substitute((Expr **)&stmt->arguments->pdata[i], repeating.replacements);
        }
        if (is_address && expr_size(stmt->value) <= LARGEST_REPEATED) {
            map_put(repeating.replacements, var, stmt->value);
            leave_anchor(stmt);
        }
    }
}

static bool drop_anchor(Builder *at, Stmt *stmt, void *unused)
{
    (void)at;
    (void)unused;
    return stmt->kind == STMT_BLOCK && !list_length(stmt->body);
}

/* Each lane has its own part of a sum until the last strip is done. */
static void split_sums(const Strip *strip, const List *sums, Builder *before, Builder *after)
{
    FOR_EACH (Var, sum, sums) {
        if (!map_has(strip->nest->varying, sum))
            continue;
        Var *parts = array_for(strip, sum);
        emit_declare(before, parts);
        const Stmt *zeroing = emit_lanes(before);
        emit_assign(&(Builder){zeroing->body, before->span},
                    expr_element(expr_var(parts), expr_var(zeroing->var)), expr_zero(sum->type));
        const Stmt *adding = emit_lanes(after);
        emit_assign(&(Builder){adding->body, after->span}, expr_var(sum),
                    expr_binary(OP_ADD, expr_var(sum), expr_element(expr_var(parts), expr_var(adding->var))));
    }
}

void emit_strips(Nest *nest, Builder *at, Stmt *loop)
{
    Stmt *rest = list_at(block_copy(list_of(loop), map_new()), 0);
    const List *sums = assigned_variables(loop);
    repeat_addresses(nest, loop, values_rebuild_loop(loop));
    block_rewrite(loop->body, drop_anchor, NULL);
    values_rebuild_loop(loop);
    stage_loads(nest, loop);
    values_rebuild_loop(loop);
    promote_elements(nest, loop);
    values_rebuild_loop(loop);

    Expr *first = emit_snapshot(at, "first", loop->value);
    Expr *trips =
        expr_select(expr_binary(OP_LT, expr_copy(first), loop->limit),
                    expr_binary(OP_SUB, expr_copy(loop->limit), expr_copy(first)), expr_zero(&type_int));
    Var *count =
        emit_let(at, "strips", expr_convert(loop->var->type, expr_binary(OP_DIV, trips, lane_count())));
    rest->value =
        expr_convert(loop->var->type, expr_binary(OP_ADD, expr_copy(first),
                                                  expr_binary(OP_MUL, expr_var(count), lane_count())));
    rest->comment = NULL;
    Builder before = {list_new(), at->span};
    Builder after = {list_new(), at->span};
    Stmt *strips = emit_for(&(Builder){list_new(), at->span}, "strip", expr_zero(&type_int), expr_var(count));
    strips->is_reversed = loop->is_reversed;
    Builder body = inside(strips);
    Strip strip = {
        nest,
        loop,
        emit_let(&body, "start",
                 expr_convert(
                     loop->var->type,
                     expr_binary(OP_ADD, first, expr_binary(OP_MUL, expr_var(strips->var), lane_count())))),
        list_new(),
        map_new(),
        map_new(),
        map_new()};
    split_sums(&strip, sums, &before, &after);
    split_block(&strip, loop->body);
    place_registers(&strip, loop->body);
    put_block_in_lanes(&strip, loop->body);
    block_rewrite(loop->body, drop_anchor, NULL);
    list_add_all(strips->body, loop->body);

    if (loop->is_reversed)
        list_add(at->block, rest);
    list_add_all(at->block, before.block);
    list_add(at->block, strips);
    list_add_all(at->block, after.block);
    if (!loop->is_reversed)
        list_add(at->block, rest);
}
