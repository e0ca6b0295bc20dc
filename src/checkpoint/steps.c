/* Writes the calls around a time loop, and the copy of its trip that the backward loop replays. */
#include "checkpoint/time_loops.h"

#include "base/explanations.h"
#include "ir/runtime.h"
#include "optimise/dead.h"
#include "storage/lifetimes.h"

static const Type *handle_type(void)
{
    return type_pointer(&type_void);
}

static Var *ask(Builder *at, const char *answer, const char *routine, Var *steps)
{
    return emit_runtime_let(at, answer, runtime_function(routine)->result, routine,
                            steps ? expr_var(steps) : NULL, NULL, NULL);
}

static void tell(Builder *at, const char *routine, Var *steps)
{
    emit_call(at, NULL, runtime_function(routine), steps ? expr_var(steps) : NULL, NULL);
}

static void emit_refresh(const Guarding *guarding, Builder *at)
{
    emit_call(at, expr_var(guarding->careful), runtime_function("adjoin_is_careful"), NULL);
}

typedef struct {
    const Stmt *stmt;
    const Block *before, *after;
} Surrounding;

static bool surround(Builder *at, Stmt *stmt, void *context)
{
    const Surrounding *surrounding = context;
    if (stmt != surrounding->stmt)
        return false;
    list_add_all(at->block, surrounding->before);
    list_add(at->block, stmt);
    list_add_all(at->block, surrounding->after);
    return true;
}

static void prepend(Block *block, Block *opening)
{
    list_add_all(opening, block);
    list_replace(block, opening);
}

/* ---- The variables of a trip ---- */

typedef struct {
    const Checkpointing *checkpointing;
    Map *seen; /* the set of those that are declared inside, or listed */
    List *outer;
} Mentions;

static void note_outer(Expr **slot, void *context)
{
    const Mentions *mentions = context;
    if ((*slot)->kind == EXPR_VAR && (*slot)->var->kind != VAR_GLOBAL &&
        map_add(mentions->seen, (*slot)->var))
        list_add(mentions->outer, (*slot)->var);
}

/* Those that a replay of the block mentions, but does not declare. */
static List *outer_variables(const Checkpointing *checkpointing, const Block *block)
{
    Mentions mentions = {checkpointing, map_new(), list_new()};
    FOR_EACH_STMT (stmt, block) {
        map_add(mentions.seen, stmt->var);
        if (stmt->kind != STMT_CALL || !runs_once(checkpointing, stmt))
            stmt_walk(stmt, note_outer, &mentions);
        else if (stmt->target)
            expr_walk(&stmt->target, note_outer, &mentions);
    }
    return mentions.outer;
}

static bool is_register(Map *addressed, const Var *var)
{
    return type_is_scalar(var->type) && !map_has(addressed, var) &&
           !(var->type->qualifiers & QUALIFIER_VOLATILE);
}

static bool is_text(const Var *var)
{
    return type_innermost(var->type)->is_verbatim;
}

static bool lasts(const Checkpointing *checkpointing, const Function *function, const Var *var)
{
    if (function != checkpointing->analysis->head)
        return false;
    FOR_EACH (Stmt, stmt, function->body)
        if (stmt->kind == STMT_DECLARE && stmt->var == var)
            return true;
    return var->kind == VAR_PARAMETER;
}

typedef struct {
    const Checkpointing *checkpointing;
    const Function *function;
    Map *needed; /* the set of variables in memory that a replay names */
    Map *addressed, *replacements;
} Moving;

static bool move_declaration(Builder *at, Stmt *stmt, void *context)
{
    const Moving *moving = context;
    const Checkpointing *checkpointing = moving->checkpointing;
    const Var *var = stmt->kind == STMT_DECLARE ? stmt->var : NULL;
    bool is_wanted = var && (map_has(checkpointing->moved, var) || map_has(moving->needed, var));
    if (!is_wanted || is_text(var) || is_register(moving->addressed, var) ||
        lasts(checkpointing, moving->function, var))
        return false;
    map_put(moving->replacements, var, emit_in_workspace(at, stmt, var->is_linear || var->starts_zero));
    return true;
}

static void move_variables(const Checkpointing *checkpointing, Function *function, const List *loops)
{
    Moving moving = {checkpointing, function, map_new(), addressed_variables(function->body), map_new()};
    FOR_EACH (TimeLoop, loop, loops) {
        const List *outer = outer_variables(checkpointing, loop->forward->body);
        FOR_EACH (Var, var, outer)
            map_add(moving.needed, var);
    }
    block_rewrite(function->body, move_declaration, &moving);
    if (map_size(moving.replacements))
        block_walk(function->body, redirect_to_pointer, moving.replacements);
}

/* ---- Guards ---- */

static bool leads_to_loop(const Checkpointing *checkpointing, const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        if (stmt->kind == STMT_CALL ? map_has(checkpointing->leading, stmt_callee(stmt))
                                    : stmt->is_time_loop && map_has(checkpointing->by_forward, stmt))
            return true;
    return false;
}

static bool refresh_after_call(Builder *at, Stmt *call, void *context)
{
    const Guarding *guarding = context;
    if (call->kind != STMT_CALL || !map_has(guarding->checkpointing->leading, stmt_callee(call)))
        return false;
    list_add(at->block, call);
    emit_refresh(guarding, at);
    return true;
}

static void guard_forward(const Guarding *guarding, Block *block)
{
    guard_block(guarding, block);
    block_rewrite(block, refresh_after_call, (void *)guarding);
}

/* A backward sweep has forward code only in its fused loops, and that matters only beside a time loop. */
static void guard_fused(const Guarding *guarding, const Block *backward)
{
    FOR_EACH (Stmt, stmt, backward) {
        if (!stmt->is_fused || !leads_to_loop(guarding->checkpointing, stmt->body)) {
            guard_fused(guarding, stmt->body);
            guard_fused(guarding, stmt->other);
            continue;
        }
        guard_forward(guarding, stmt->body);
        Builder opening = {list_new(), stmt->span};
        emit_refresh(guarding, &opening);
        tell(&opening, "adjoin_enter", NULL);
        prepend(stmt->body, opening.block);
        tell(&(Builder){stmt->body, stmt->span}, "adjoin_leave", NULL);
    }
}

static void guard_with_loops(const Checkpointing *checkpointing, Function *function, const List *loops,
                             Guarding *guarding)
{
    *guarding = (Guarding){checkpointing, var_new("careful", &type_int), var_new("replaying", &type_int),
                           map_has(checkpointing->replayed, function)};
    move_variables(checkpointing, function, loops);
    values_build(function);
    bool is_forward = facts_of(checkpointing->analysis, function);
    Block *forward = list_new(), *backward = list_new();
    FOR_EACH (Stmt, stmt, function->body) {
        is_forward &= !stmt_calls(stmt, "adjoin_turn");
        list_add(is_forward ? forward : backward, stmt);
    }
    guard_forward(guarding, forward);
    guard_fused(guarding, backward);
    list_add_all(forward, backward);
    function->body = forward;
}

void guard_function(const Checkpointing *checkpointing, Function *function, Guarding *guarding)
{
    guard_with_loops(checkpointing, function, NULL, guarding);
}

static bool drop_refresh(Builder *at, Stmt *stmt, void *careful)
{
    (void)at;
    return stmt_assigned(stmt) == careful;
}

void declare_flags(const Guarding *guarding, Function *function)
{
    bool tests[2] = {false, false};
    FOR_EACH_STMT (stmt, function->body) {
        const Var *tested = stmt->kind == STMT_IF && stmt->value->kind == EXPR_VAR ? stmt->value->var : NULL;
        tests[0] |= tested == guarding->careful;
        tests[1] |= tested == guarding->replaying;
        if (tested == guarding->replaying) {
            stmt->value = expr_not(stmt->value);
            stmt->body = stmt->other;
            stmt->other = list_new();
        }
    }
    Builder opening = {list_new(), function->span};
    if (tests[0]) {
        emit_declare(&opening, guarding->careful);
        emit_refresh(guarding, &opening);
    } else {
        block_rewrite(function->body, drop_refresh, guarding->careful);
    }
    if (tests[1]) {
        emit_declare(&opening, guarding->replaying);
        emit_call(&opening, expr_var(guarding->replaying), runtime_function("adjoin_is_replaying"), NULL);
    }
    prepend(function->body, opening.block);
}

/* ---- The loops ---- */

/* A replay is careful, and makes no call that runs once. */
static bool keep_replayed_side(Builder *at, Stmt *stmt, void *context)
{
    const Guarding *guarding = context;
    const Var *tested = stmt->kind == STMT_IF && stmt->value->kind == EXPR_VAR ? stmt->value->var : NULL;
    stmt->comment = NULL;
    if (tested != guarding->careful && tested != guarding->replaying)
        return stmt_assigned(stmt) == guarding->careful;
    list_add_all(at->block, stmt->body);
    return true;
}

/* Returns what adjoin_plan has said, if `asks`. */
static Var *emit_consultation(Builder *at, Var *steps, const List *registers, List *pushes, bool asks)
{
    *at = inside(emit_if(at, expr_var(ask(at, "is_due", "adjoin_is_due", steps))));
    tell(at, "adjoin_carry", NULL);
    FOR_EACH (Var, var, registers) {
        emit_push(at, expr_var(var));
        list_add(pushes, list_last(at->block));
    }
    if (!asks)
        tell(at, "adjoin_plan", steps);
    return asks ? ask(at, "goes_on", "adjoin_plan", steps) : NULL;
}

/* One that the first trip finds undefined is still pushed. */
static bool define_register(Builder *at, Stmt *stmt, void *undefined)
{
    if (stmt->kind != STMT_DECLARE || !map_remove(undefined, stmt->var))
        return false;
    list_add(at->block, stmt);
    emit_assign(at, expr_var(stmt->var), expr_zero(stmt->var->type));
    return true;
}

static void define_registers(Function *function, const List *registers)
{
    Map *undefined = map_new();
    FOR_EACH (Var, var, registers)
        map_add(undefined, var);
    const Stmt *previous = NULL;
    FOR_EACH_STMT (stmt, function->body) {
        if (previous && previous->kind == STMT_DECLARE && stmt_assigned(stmt) == previous->var)
            map_remove(undefined, previous->var);
        previous = stmt;
    }
    FOR_EACH (Var, var, registers)
        if (type_is_const(var->type))
            map_remove(undefined, var);
    block_rewrite(function->body, define_register, undefined);
}

static Expr *trips_of(const Stmt *loop)
{
    if (loop->kind != STMT_FOR)
        return expr_integer(&type_offset, -1);
    Expr *span = expr_binary(OP_SUB, expr_convert(&type_offset, expr_copy(loop->limit)),
                             expr_convert(&type_offset, expr_copy(loop->value)));
    return span->kind == EXPR_INTEGER
               ? expr_integer(&type_offset, MAX(span->integer, 0))
               : expr_select(expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)), span,
                             expr_zero(&type_offset));
}

/* A number, or the name of an integer that can be seen from anywhere in the routine. */
static Expr *most_checkpoints(const Checkpointing *checkpointing, const TimeLoop *loop,
                              const Function *function)
{
    const char *word = loop->hint ? loop->hint->checkpoints : NULL;
    for (int is_global = 0; word && is_global < 2; is_global++)
        FOR_EACH (Var, var, is_global ? checkpointing->analysis->program->globals : function->parameters)
            if (g_ascii_strcasecmp(var->name, word) == 0 && var->type->kind == TYPE_INTEGER &&
                !var->is_private)
                return expr_var(var);
    return expr_integer(&type_offset, word ? g_ascii_strtoll(word, NULL, 10) : 0);
}

static void emit_forward(const Guarding *guarding, const TimeLoop *loop, Function *function,
                         const List *registers, List *pushes)
{
    Stmt *forward = loop->forward;
    Builder before = {list_new(), forward->span}, after = {list_new(), forward->span};
    Var *steps = emit_declare(&before, var_new("steps", handle_type()))->var;
    emit_call(&before, expr_var(steps), runtime_function("adjoin_steps"), place_in_source(forward->span),
              expr_integer(&type_int, loop->how), trips_of(forward),
              most_checkpoints(guarding->checkpointing, loop, function), NULL);
    Block *opening = list_new();
    Builder due = {opening, forward->span};
    emit_consultation(&due, steps, registers, pushes, false);
    emit_refresh(guarding, &due);
    prepend(forward->body, opening);
    tell(&after, "adjoin_steps_end", steps);
    emit_refresh(guarding, &after);
    block_rewrite(function->body, surround, &(Surrounding){forward, before.block, after.block});
    define_registers(function, registers);
}

/* Gives the trip's outer variables their doubles, and returns those of the registers. */
static List *emit_doubles(Builder *at, const List *registers, const List *pushes, const List *texts,
                          Map *doubles)
{
    List *copies = list_new();
    FOR_EACH_REVERSED (Var, var, registers) {
        Expr *popped = emit_pop_of(at, var->name, list_at(pushes, var_index), expr_var(var));
        list_insert(copies, 0, popped->var);
        map_put(doubles, var, popped);
    }
    FOR_EACH (Var, text, texts)
        map_put(doubles, text, expr_var(emit_declare(at, var_new(text->name, text->type))->var));
    return copies;
}

static void emit_backward(const TimeLoop *loop, Function *function, Block *trip, const List *registers,
                          const List *pushes, const List *texts)
{
    const Stmt *forward = loop->forward;
    Stmt *backward = loop->backward;
    Builder before = {list_new(), backward->span}, after = {list_new(), backward->span};
    Var *steps = ask(&before, "steps", "adjoin_steps_back", NULL);
    Builder opening = {list_new(), backward->span};
    Stmt *test = emit_if(&opening, expr_var(ask(&opening, "is_dropped", "adjoin_rolls_back", steps)));
    test->comment = "Trips whose records were dropped run again, from a checkpoint.";
    Builder at = inside(test);
    Map *doubles = map_new();
    const List *copies = emit_doubles(&at, registers, pushes, texts, doubles);
    Stmt *replay = emit(&at, STMT_LOOP);
    Builder due = inside(replay);
    Var *goes_on = emit_consultation(&due, steps, copies, list_new(), true);
    Builder done = inside(emit_if(&due, expr_not(expr_var(goes_on))));
    emit_jump(&done, STMT_BREAK, replay);
    block_substitute(trip, doubles);
    FOR_EACH_STMT (stmt, trip)
        FOR_EACH (Var, sum, stmt->reductions)
            if (map_has(doubles, sum))
                stmt->reductions->pdata[sum_index] = ((const Expr *)map_get(doubles, sum))->var;
    list_add_all(replay->body, trip);
    const Expr *counter = forward->kind == STMT_FOR ? map_get(doubles, forward->var) : NULL;
    if (counter)
        emit_assign(&(Builder){replay->body, at.span}, expr_copy(counter),
                    expr_plus(expr_copy(counter), forward->is_reversed ? -1 : 1));
    prepend(backward->body, opening.block);
    tell(&after, "adjoin_steps_done", steps);
    if (loop->how % IS_REPEATED == FIXED_POINT)
        iterate_backward(loop, steps);
    block_rewrite(function->body, surround, &(Surrounding){backward, before.block, after.block});
}

static void emit_steps(const Guarding *guarding, const TimeLoop *loop, Function *holder, Function *reverser)
{
    Block *trip = block_copy(loop->forward->body, map_new());
    block_rewrite(trip, keep_replayed_side, (void *)guarding);
    Map *addressed = addressed_variables(holder->body);
    List *registers = list_new(), *texts = list_new(), *pushes = list_new();
    const List *outer = outer_variables(guarding->checkpointing, trip);
    FOR_EACH (Var, var, outer)
        if (is_register(addressed, var))
            list_add(registers, var);
        else if (!lasts(guarding->checkpointing, holder, var))
            list_add(texts, var);
    emit_forward(guarding, loop, holder, registers, pushes);
    emit_backward(loop, reverser, trip, registers, pushes, texts);
    explain(loop->forward->span, "%s",
            loop->how % IS_REPEATED == FIXED_POINT
                ? "only its last trips are reversed, until the adjoint converges"
            : loop->how % IS_REPEATED == ALWAYS ? "it has checkpoints, and runs again in the backward sweep"
                                                : "it gets checkpoints if its records outgrow the budget");
}

static Function *function_with(const List *functions, const Stmt *wanted)
{
    FOR_EACH (Function, function, functions)
        FOR_EACH_STMT (stmt, function->body)
            if (stmt == wanted)
                return function;
    return NULL;
}

/* Inner ones first. The optimiser may have found a loop dead, or run it in lanes. */
static List *loops_in(const Checkpointing *checkpointing, const Function *function, const List *functions)
{
    List *loops = list_new();
    FOR_EACH_STMT (stmt, function->body) {
        TimeLoop *loop = stmt->is_time_loop ? map_get(checkpointing->by_forward, stmt) : NULL;
        if (!loop)
            continue;
        const List *outer = outer_variables(checkpointing, stmt->body);
        FOR_EACH (Var, var, outer)
            if (is_text(var) && var->type->kind == TYPE_ARRAY && var->type->length == LENGTH_UNKNOWN)
                loop->obstacle = arena_format("it passes on the strings '%s'", var->name);
        if (stmt_is_cut_short(stmt) || !stmt->span.file || stmt->is_simd || loop->backward->is_simd)
            loop->obstacle = "its trips do not run one by one";
        if (loop->obstacle)
            report_obstacle(checkpointing, loop);
        else if (function_with(functions, loop->backward))
            list_insert(loops, 0, loop);
    }
    return loops;
}

void add_checkpoints(const Checkpointing *checkpointing, const List *functions)
{
    FOR_EACH (Function, function, checkpointing && list_length(checkpointing->loops) ? functions : NULL) {
        if (!facts_of(checkpointing->analysis, function) && !map_has(checkpointing->leading, function))
            continue;
        const List *loops = loops_in(checkpointing, function, functions);
        Guarding guarding;
        guard_with_loops(checkpointing, function, loops, &guarding);
        FOR_EACH (TimeLoop, loop, loops)
            emit_steps(&guarding, loop, function, function_with(functions, loop->backward));
        declare_flags(&guarding, function);
        FOR_EACH (Function, changed, list_length(loops) ? functions : NULL)
            if (changed != function)
                values_build(changed);
        values_build(function);
    }
}
