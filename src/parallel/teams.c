/* Splits a construct at its barriers into runs, each of which is a loop over the team's threads. A private
 * variable that two runs share becomes an array with a part for each thread:
 *
 *     region {                           for (thread ...) { p = 1; for (i in its share) p *= x[i];
 *         p = 1;                                            p_each[thread] = p; }
 *         trips: for (i ...) p *= x[i];
 *         critical { all *= p; }         for (thread ...) all *= p_each[thread];      // without a mark
 *     }
 *
 * The branches and loops around barriers go the same way for all threads, so they follow the first.
 */
#include "parallel/regions.h"

#include "analysis/values.h"
#include "optimise/dead.h"
#include "storage/lifetimes.h"

typedef enum { RUN_TOGETHER, RUN_IN_TURN, RUN_FIRST_ONLY } RunKind;

typedef struct {
    Stmt *declaration;
    Var *all, *length; /* NULL while it is not an array for the team; `length` is of one thread's part */
    bool is_in_memory;
} Private;

typedef struct {
    Identity identity;
    const List *request;
    Map *mentions; /* in the whole construct */
    Map *addressed;
    List *privates; /* of Private: those that outlast a run */
    Var *is_last;   /* of the latest loop */
    bool is_balanced, is_doubted;
} Team;

/* Whether it jumps to a construct that is split. */
static bool leaves_run(const Stmt *outer)
{
    const List *statements = block_flatten(list_of((void *)outer));
    FOR_EACH (Stmt, stmt, statements)
        if (stmt->construct && !list_has(statements, stmt->construct))
            return true;
    return false;
}

static bool is_between_runs(const Stmt *stmt)
{
    return is_collective(stmt) || leaves_run(stmt);
}

static bool is_for_one(const Stmt *stmt)
{
    return has_directive(stmt, DIRECTIVE_SINGLE) || has_directive(stmt, DIRECTIVE_WORKSHARE) ||
           has_directive(stmt, DIRECTIVE_MASTER);
}

static bool has_later_run(const Block *block, int index)
{
    FOR_EACH (Stmt, stmt, block)
        if (stmt_index > index && ((stmt->kind == STMT_BLOCK && stmt->directive) || is_between_runs(stmt)))
            return true;
    return false;
}

static const char *unsplittable_block(const Block *block, Span *where)
{
    FOR_EACH (Stmt, stmt, block) {
        const Type *type = stmt->kind == STMT_DECLARE ? stmt->var->type : NULL;
        const char *obstacle = NULL;
        if (type &&
            (type_contains(type, type_is_owner) || type_is_described(type) ||
             type_innermost(type)->is_verbatim) &&
            has_later_run(block, stmt_index))
            obstacle = "it has a private variable that is allocatable, an array pointer or text";
        if (stmt->directive && stmt->directive->is_doubted)
            obstacle = "it has a clause that is not supported";
        if (stmt->construct && (stmt->kind == STMT_CONTINUE || !stmt_is_loop(stmt->construct)))
            obstacle = "some threads may jump ahead of others";
        if (obstacle) {
            *where = stmt->span;
            return obstacle;
        }
        for (int side = 0; side < 2 && !obstacle && is_between_runs(stmt) && !is_for_one(stmt); side++)
            obstacle = unsplittable_block(side ? stmt->other : stmt->body, where);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

const char *unsplittable(const Stmt *construct, Span *where)
{
    FOR_EACH (Stmt, stmt, construct->body)
        if (is_collective(construct) || is_between_runs(stmt) || stmt->directive)
            return unsplittable_block(construct->body, where);
    return NULL;
}

/* ---- Private variables ---- */

/* The lesser of two, by OP_LT, or the greater. */
static Expr *extreme(Op op, Expr *a, Expr *b)
{
    return expr_select(expr_binary(op, expr_copy(a), expr_copy(b)), a, b);
}

static Expr *part_of(const Private *private, Expr *thread)
{
    return expr_element(expr_var(private->all),
                        private->length ? expr_binary(OP_MUL, expr_var(private->length), thread) : thread);
}

/* Makes a block, which one thread runs, use that thread's variables. */
static void bind_privates(const Team *team, Builder *at, Block *block, const Expr *thread)
{
    Map *mentioned = mentioned_variables(block), *replacements = map_new(), *pointers = map_new();
    const List *assigned = assigned_variables(&(Stmt){STMT_BLOCK, .body = block});
    Builder closing = {list_new(), at->span};
    map_put(replacements, team->identity.thread, thread);
    FOR_EACH (Private, private, team->privates) {
        Var *var = private->declaration->var;
        if (!map_has(mentioned, var))
            continue;
        Expr *part = part_of(private, expr_copy(thread));
        if (private->is_in_memory) {
            Var *pointer = emit_let(at, var->name, expr_address(part));
            pointer->type =
                var->type->bounds ? type_bounded(pointer->type, var->type->bounds) : pointer->type;
            ((Stmt *)list_last(at->block))->target->type = pointer->type;
            map_put(pointers, var, pointer);
            continue;
        }
        Var *copy = emit_let(at, var->name, expr_copy(part));
        copy->span = var->span;
        map_put(replacements, var, expr_var(copy));
        if (list_has(assigned, var))
            emit_assign(&closing, part, expr_var(copy));
    }
    block_substitute(block, replacements);
    block_walk(block, redirect_to_pointer, pointers);
    list_add_all(at->block, block);
    list_add_all(at->block, closing.block);
}

static Expr *value_for(const Team *team, Builder *at, Expr *value, const Expr *thread)
{
    Builder setting = {list_new(), at->span};
    Var *result = emit_let(&setting, "shared", value);
    bind_privates(team, at, setting.block, thread);
    return expr_var(result);
}

static Expr *first_value(const Team *team, Builder *at, Expr *value)
{
    return value_for(team, at, value, expr_zero(&type_int));
}

static Stmt *emit_each_thread(const Team *team, Builder *at)
{
    return emit_for(at, "thread", expr_zero(&type_int), expr_var(team->identity.size));
}

static Var *emit_longest(const Team *team, Builder *at, const Stmt *declaration)
{
    const Type *type = declaration->var->type;
    Var *longest =
        emit_let(at, "length", expr_integer(&type_offset, declaration->value ? 1 : MAX(type->length, 1)));
    if (declaration->value) {
        Stmt *loop = emit_each_thread(team, at);
        Builder body = inside(loop);
        Expr *length =
            value_for(team, &body, expr_convert(&type_offset, declaration->value), expr_var(loop->var));
        emit_assign(&body, expr_var(longest), extreme(OP_GT, expr_var(longest), length));
    }
    return longest;
}

static void expand(const Team *team, Builder *at, Stmt *declaration)
{
    const Var *var = declaration->var;
    bool is_array = var->type->kind == TYPE_ARRAY;
    Private *private =
        NEW(Private, declaration, .length = is_array ? emit_longest(team, at, declaration) : NULL,
            .is_in_memory = !type_is_scalar(var->type) || map_has(team->addressed, var));
    const Type *element = type_unqualified(is_array ? var->type->element : var->type);
    private->all = NEW(Var, arena_format("%s_each", var->name), type_array(element, LENGTH_UNKNOWN),
                       VAR_LOCAL, var->span, .is_per_thread = true, .is_scratch = true);
    Expr *size = expr_var(team->identity.size);
    emit_declare(at, private->all)->value =
        is_array ? expr_binary(OP_MUL, expr_var(private->length), size) : size;
    if (!private->is_in_memory) {
        Stmt *loop = emit_each_thread(team, at);
        emit_assign(&(Builder){loop->body, at->span}, part_of(private, expr_var(loop->var)),
                    expr_zero(element));
    }
    list_add(team->privates, private);
}

/* ---- Runs ---- */

static void emit_plain_run(const Team *team, Builder *at, Block *run, RunKind kind)
{
    if (!list_length(run))
        return;
    FOR_EACH_STMT (stmt, run) {
        if (is_for_one(stmt) && kind != RUN_FIRST_ONLY) {
            stmt->kind = STMT_IF;
            stmt->value = expr_binary(OP_EQ, expr_var(team->identity.thread), expr_zero(&type_int));
            stmt->other = list_new();
        }
        stmt->directive = stmt->kind == STMT_FOR ? stmt->directive : NULL;
        stmt->is_guarded &= kind == RUN_TOGETHER;
    }
    if (kind == RUN_FIRST_ONLY) {
        bind_privates(team, at, run, expr_zero(&type_int));
        return;
    }
    Stmt *loop = emit_each_thread(team, at);
    bind_privates(team, &(Builder){loop->body, at->span}, run, expr_var(loop->var));
    if (kind == RUN_TOGETHER) {
        loop->directive = NEW(Directive, DIRECTIVE_TRIPS, .is_lowered = true, .is_team = true,
                              .is_balanced = team->is_balanced, .is_doubted = team->is_doubted);
        loop->arguments = list_length(team->request) ? list_of(expr_copy(list_at(team->request, 0))) : NULL;
    }
}

/* The variables that later runs use leave this one first. An array's length is then known only after the
 * statements before it. */
static void emit_run(const Team *team, Builder *at, Block *run)
{
    Map *mentions = map_new();
    block_walk(run, count_mention, mentions);
    int limit = list_length(run);
    FOR_EACH_REVERSED (Stmt, stmt, run)
        if (stmt->kind == STMT_DECLARE && stmt->value && stmt_index > 0 &&
            map_count(mentions, stmt->var, 0) < map_count(team->mentions, stmt->var, 0))
            limit = stmt_index;
    if (limit < list_length(run)) {
        Block *rest = list_new();
        while (list_length(run) > limit)
            list_add(rest, list_remove_at(run, limit));
        emit_run(team, at, run);
        emit_run(team, at, rest);
        return;
    }
    Block *kept = list_new();
    FOR_EACH (Stmt, stmt, run) {
        if (stmt->kind == STMT_DECLARE &&
            map_count(mentions, stmt->var, 0) < map_count(team->mentions, stmt->var, 0))
            expand(team, at, stmt);
        else
            list_add(kept, stmt);
    }
    list_truncate(run, 0);
    bool has_work = false;
    FOR_EACH_STMT (stmt, kept)
        has_work |= stmt_is_loop(stmt) || stmt->kind == STMT_CALL;
    emit_plain_run(team, at, kept, has_work ? RUN_TOGETHER : RUN_IN_TURN);
}

static void forget_mention(Expr **slot, void *mentions)
{
    if ((*slot)->kind == EXPR_VAR)
        map_count(mentions, (*slot)->var, -1);
}

/* As a static schedule does, it gives each thread one range. */
static void take_share(Team *team, Builder *run, Stmt *loop)
{
    Builder at = {list_new(), loop->span};
    block_walk(list_of(loop), forget_mention, team->mentions);
    const Type *type = loop->var->type;
    Expr *first = expr_convert(&type_offset, loop->value), *limit = expr_convert(&type_offset, loop->limit);
    Expr *size = expr_var(team->identity.size);
    Expr *rounded =
        expr_binary(OP_ADD, expr_binary(OP_SUB, expr_copy(limit), expr_copy(first)), expr_plus(size, -1));
    Var *share = emit_let(
        &at, "share",
        extreme(OP_GT, expr_binary(OP_DIV, rounded, expr_copy(size)), expr_integer(&type_offset, 1)));
    Expr *before = expr_binary(OP_MUL, expr_var(share), expr_var(team->identity.thread));
    Var *from = emit_let(&at, "first", expr_binary(OP_ADD, first, before));
    Expr *end = expr_binary(OP_ADD, expr_var(from), expr_var(share));
    loop->value = expr_convert(type, expr_var(from));
    loop->limit = expr_convert(
        type, expr_var(emit_let(&at, "limit", extreme(OP_LT, expr_copy(end), expr_copy(limit)))));
    team->is_last = emit_let(&at, "is_last",
                             expr_binary(OP_AND, expr_binary(OP_LT, expr_var(from), expr_copy(limit)),
                                         expr_binary(OP_GE, end, limit)));
    team->is_balanced = loop->directive->is_balanced;
    team->is_doubted |= loop->directive->is_doubted;
    loop->directive = NULL;
    list_add(at.block, loop);
    block_walk(at.block, count_mention, team->mentions);
    list_add_all(run->block, at.block);
}

static void emit_broadcast(const Team *team, Builder *at, const Stmt *broadcast)
{
    Builder copies = {list_new(), at->span};
    FOR_EACH_STMT (stmt, broadcast->body)
        if (stmt->kind == STMT_ASSIGN)
            emit_assign(&copies, stmt->target, first_value(team, at, stmt->value));
    emit_plain_run(team, at, copies.block, RUN_IN_TURN);
}

static void split_block(Team *team, Builder *at, const Block *block);

static void split_into(Team *team, const Stmt *stmt, Block *block, Block *opening)
{
    split_block(team, &(Builder){opening, stmt->span}, block);
    if (block)
        list_replace(block, opening);
}

static void split_control(Team *team, Builder *at, Stmt *stmt)
{
    Builder opening = {list_new(), stmt->span};
    if (stmt->kind == STMT_LOOP && stmt->value) {
        Builder leaving = inside(emit_if(&opening, expr_not(first_value(team, &opening, stmt->value))));
        emit_jump(&leaving, STMT_BREAK, stmt);
        stmt->value = NULL;
    }
    stmt->value = stmt->value ? first_value(team, at, stmt->value) : NULL;
    stmt->limit = stmt->limit ? first_value(team, at, stmt->limit) : NULL;
    split_into(team, stmt, stmt->body, opening.block);
    split_into(team, stmt, stmt->other, list_new());
    list_add(at->block, stmt);
}

static void split_statements(Team *team, Builder *at, const Block *block, Builder *run)
{
    FOR_EACH (Stmt, stmt, block) {
        if (has_directive(stmt, DIRECTIVE_LOOP)) {
            split_statements(team, at, stmt->body, run);
            emit_run(team, at, run->block);
            continue;
        }
        if (has_directive(stmt, DIRECTIVE_TRIPS) && !stmt->directive->is_lowered) {
            at->span = stmt->span;
            take_share(team, run, stmt);
            continue;
        }
        if (!(stmt->kind == STMT_BLOCK && stmt->directive) && !is_between_runs(stmt)) {
            list_add(run->block, stmt);
            continue;
        }
        if (has_directive(stmt, DIRECTIVE_LAST)) {
            Stmt *branch = emit_if(&(Builder){list_new(), stmt->span}, expr_var(team->is_last));
            branch->body = stmt->body;
            stmt->body = list_of(branch);
            map_count(team->mentions, team->is_last, 1);
        }
        emit_run(team, at, run->block);
        if (has_directive(stmt, DIRECTIVE_BROADCAST))
            emit_broadcast(team, at, stmt);
        else if (stmt->directive)
            emit_plain_run(team, at, stmt->body, is_for_one(stmt) ? RUN_FIRST_ONLY : RUN_IN_TURN);
        else
            split_control(team, at, stmt);
    }
}

static void split_block(Team *team, Builder *at, const Block *block)
{
    Builder run = {list_new(), at->span};
    split_statements(team, at, block, &run);
    emit_run(team, at, run.block);
}

void split_construct(Builder *at, Stmt *construct, const List *request, Identity identity, int threads_each)
{
    Builder body = inside(emit(at, STMT_BLOCK));
    Expr *threads = expr_var(emit_team_size(&body, "team_size", request));
    emit_declare(&body, identity.size);
    Expr *is_alone = expr_binary(OP_EQ, expr_copy(threads), expr_integer(&type_int, 1));
    if (threads_each > 1)
        threads = expr_select(is_alone, expr_integer(&type_int, 1),
                              expr_binary(OP_MUL, threads, expr_integer(&type_int, threads_each)));
    /* Without OpenMP a region has one thread, whatever it asks for. */
    if (list_length(request))
        threads = expr_select(emit_has_openmp(&body), threads, expr_integer(&type_int, 1));
    emit_assign(&body, expr_var(identity.size), threads);
    Team team = {identity, request, map_new(), addressed_variables(construct->body), list_new()};
    block_walk(construct->body, count_mention, team.mentions);
    split_block(&team, &body, construct->body);
}
