/* Takes the jumps out of a routine, an error under `try` among them:
 *
 *     try                      failed = 0;
 *       a = f(x);              a = f(x);      guarded: an error sets `failed`
 *       b = g(a);              if ~failed, b = g(a); end      likewise
 *     catch, b = 0; end        if failed, b = 0; end
 */
#include "dynamic/specialise/specialiser.h"

#include "prepare/prepare.h"

typedef struct {
    Routine *routine;
    Stmt *block; /* that an error leaves */
    Var *failed;
    const Expr *error;
} Attempt;

static void emit_guarded(Builder *at, const Attempt *attempt, Stmt *stmt)
{
    /* One that an inner `try` has guarded can't fail here. */
    if (stmt->is_guarded) {
        list_add(at->block, stmt);
        return;
    }
    stmt->is_guarded = true;
    stmt->limit = expr_var(attempt->failed);
    stmt->shadow = expr_copy(attempt->error);
    list_add(at->block, stmt);
    Builder leave = inside(emit_if(at, expr_var(attempt->failed)));
    emit_jump(&leave, STMT_BREAK, attempt->block);
}

/* A variable that gets the expression's value under guard. */
static Expr *guarded_value(Builder *at, const Attempt *attempt, Expr *value)
{
    if (value->kind == EXPR_VAR)
        return value;
    Var *var = routine_temporary(attempt->routine, "tried");
    emit_guarded(at, attempt, emit_assign(&(Builder){list_new(), at->span}, expr_var(var), value));
    return expr_var(var);
}

static Expr *truth_of(Expr *condition)
{
    return condition->kind == EXPR_VAR ? condition : expr_node(OP_AND, LIST(condition, expr_constant(1)));
}

static void guard_block(Block *block, const Attempt *attempt)
{
    Builder at = {list_new(), {0}};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        if (stmt->kind == STMT_ASSIGN && stmt->value->kind != EXPR_REAL) {
            emit_guarded(&at, attempt, stmt);
            continue;
        }
        if (stmt->body)
            guard_block(stmt->body, attempt);
        if (stmt->other)
            guard_block(stmt->other, attempt);
        if (stmt->kind == STMT_IF) {
            stmt->value = guarded_value(&at, attempt, truth_of(stmt->value));
        } else if (stmt->kind == STMT_LOOP && stmt->limit) {
            stmt->limit = guarded_value(&at, attempt, stmt->limit);
        } else if (stmt->kind == STMT_LOOP && stmt->value) {
            Builder test = {list_new(), stmt->span};
            Stmt *goes_on =
                emit_if(&test, guarded_value(&test, attempt, truth_of(g_steal_pointer(&stmt->value))));
            emit_jump(&(Builder){goes_on->other, stmt->span}, STMT_BREAK, stmt);
            list_add_all(test.block, stmt->body);
            stmt->body = test.block;
        }
        list_add(at.block, stmt);
    }
    list_replace(block, at.block);
}

static void lower_attempts(Block *block, Routine *routine)
{
    Builder at = {list_new(), {0}};
    FOR_EACH (Stmt, stmt, block) {
        at.span = stmt->span;
        FOR_EACH_OF (Block, inner, LIST(stmt->body, stmt->other))
            lower_attempts(inner, routine);
        if (stmt->kind != STMT_BLOCK || !stmt->other) {
            list_add(at.block, stmt);
            continue;
        }
        Attempt attempt = {routine, stmt, routine_temporary(routine, "failed"),
                           g_steal_pointer(&stmt->target)};
        emit_assign(&at, expr_var(attempt.failed), expr_constant(0));
        list_add(at.block, stmt);
        emit_if(&at, expr_var(attempt.failed))->body = g_steal_pointer(&stmt->other);
        guard_block(stmt->body, &attempt);
    }
    list_replace(block, at.block);
}

/* The flags that remove_exits makes become variables of the routine. */
static void adopt_flag(Expr **slot, void *routine)
{
    Var *var = (*slot)->kind == EXPR_VAR ? (*slot)->var : NULL;
    if (var && var->type != &type_dynamic) {
        var->type = &type_dynamic;
        var->number = list_length(((Routine *)routine)->variables);
        list_add(((Routine *)routine)->variables, var);
    }
}

Block *structure_block(Routine *routine, const Block *source)
{
    Function function = {.result = &type_void, .body = block_copy(source, map_new()), .span = routine->span};
    lower_attempts(function.body, routine);
    remove_exits(&function);
    block_walk(function.body, adopt_flag, routine);
    return function.body;
}

const Block *structured_body(Routine *routine)
{
    static const char owner;
    Map *bodies = map_cache(&owner);
    if (!map_has(bodies, routine))
        map_put(bodies, routine, structure_block(routine, routine->body));
    return map_get(bodies, routine);
}
