/* Removes breaks, continues and early returns, so that the backward sweep can mirror each block from its end.
 *
 * A jump sets its construct's flag. What it would have skipped moves into the other branch where there is
 * one, and is otherwise guarded by the flag:
 *
 *     if (c) break;          if (c) done = 1;
 *     rest;                  else rest;
 */
#include "prepare/prepare.h"

enum { DEEPEST_NESTING = 24 };

static bool return_to_break(Builder *at, Stmt *stmt, void *context)
{
    Stmt *block = context;
    if (stmt->kind != STMT_RETURN)
        return false;
    if (stmt->value && block->var)
        emit_assign(at, expr_var(block->var), stmt->value);
    emit_jump(at, STMT_BREAK, block);
    return true;
}

static void drop_final_jump(Block *block, const Stmt *construct)
{
    const Stmt *last = list_last(block);
    if (last && last->kind == STMT_BREAK && last->construct == construct) {
        list_truncate(block, list_length(block) - 1);
    } else if (last && last->kind == STMT_IF) {
        drop_final_jump(last->body, construct);
        drop_final_jump(last->other, construct);
    }
}

void returns_to_breaks(Block *body, Var *result)
{
    const Stmt *first = list_at(body, 0);
    Builder at = {list_new(), first ? first->span : (Span){0}};
    Stmt *block = emit(&at, STMT_BLOCK);
    block->name = "done";
    block->var = result;
    block_rewrite(body, return_to_break, block);
    block->var = NULL;
    drop_final_jump(body, block);
    list_add_all(block->body, body);
    list_replace(body, at.block);
}

static bool dissolve(Builder *at, Stmt *stmt, void *targets)
{
    if (stmt->construct)
        map_add(targets, stmt->construct);
    if (stmt->kind != STMT_BLOCK || map_has(targets, stmt) || stmt->directive)
        return false;
    list_add_all(at->block, stmt->body);
    return true;
}

void flatten_blocks(Block *block)
{
    block_rewrite(block, dissolve, map_new());
}

void continues_to_breaks(Stmt *loop)
{
    Builder at = {list_new(), loop->span};
    Stmt *trip = emit(&at, STMT_BLOCK);
    bool has_continue = false;
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->kind == STMT_CONTINUE && stmt->construct == loop) {
            stmt->kind = STMT_BREAK;
            stmt->construct = trip;
            has_continue = true;
        }
    if (has_continue) {
        trip->name = "skip";
        trip->body = loop->body;
        loop->body = at.block;
    }
    if (loop->other) {
        list_add_all(loop->body, loop->other);
        loop->other = list_new();
    }
}

static Var *flag_of(Map *flags, const Stmt *construct)
{
    if (!map_has(flags, construct))
        map_put(flags, construct, var_new(construct->name ? construct->name : "stop", &type_int));
    return map_get(flags, construct);
}

static Expr *none_set(const List *pending, Expr *condition)
{
    FOR_EACH_REVERSED (Var, flag, pending) {
        Expr *is_clear = expr_not(expr_var(flag));
        condition = condition ? expr_binary(OP_AND, is_clear, condition) : is_clear;
    }
    return condition;
}

static void add_flags(List *pending, const List *flags)
{
    FOR_EACH (Var, flag, flags)
        list_add_once(pending, flag);
}

static List *lower_block(Map *flags, Block *block, int depth);

/* Appends the statement without its jumps, and returns the flags that it may leave set. */
static List *lower_statement(Map *flags, Builder *at, Stmt *stmt, int depth)
{
    if (stmt->kind == STMT_BREAK) {
        emit_assign(at, expr_var(flag_of(flags, stmt->construct)), expr_integer(&type_int, 1))->comment =
            stmt->comment;
        return list_of(flag_of(flags, stmt->construct));
    }
    if (stmt_is_loop(stmt))
        continues_to_breaks(stmt);
    List *pending = stmt->body ? lower_block(flags, stmt->body, depth + 1) : NULL;
    if (stmt->other)
        add_flags(pending, lower_block(flags, stmt->other, depth + 1));
    if (stmt->kind == STMT_LOOP)
        stmt->value = none_set(pending, stmt->value);
    Var *own = map_get(flags, stmt);
    if (own) {
        emit_declare(at, own);
        emit_assign(at, expr_var(own), expr_zero(&type_int));
        list_remove(pending, own);
    }
    list_add(at->block, stmt);
    return pending;
}

/* The branch of an `if` that is the only way to what follows it; NULL if there is none. */
static Block *only_way_on(const Stmt *stmt)
{
    if (stmt->kind != STMT_IF)
        return NULL;
    return block_never_ends(stmt->body) ? stmt->other : block_never_ends(stmt->other) ? stmt->body : NULL;
}

static bool nest_within(Block *block, const Stmt *construct, int depth)
{
    FOR_EACH (Stmt, stmt, depth < DEEPEST_NESTING ? block : NULL) {
        bool is_last = stmt == list_last(block);
        if (is_last && stmt->kind == STMT_BREAK && stmt->construct == construct)
            return list_pop(block);
        Block *onward = only_way_on(stmt);
        const Stmt *jump = onward ? list_last(onward == stmt->body ? stmt->other : stmt->body) : NULL;
        if (stmt->kind != STMT_IF ||
            !(is_last || (jump && (jump->construct == construct || jump->kind == STMT_IF))))
            continue;
        if (!is_last)
            list_add_all(onward, list_rest(block, stmt_index + 1));
        list_truncate(block, stmt_index + 1);
        bool has_changed = nest_within(stmt->body, construct, depth + 1);
        return nest_within(stmt->other, construct, depth + 1) || has_changed;
    }
    return false;
}

bool nest_exits(const Stmt *block)
{
    return nest_within(block->body, block, 0);
}

/* Guards come one after another rather than nested, so declarations move out in front of them. */
static List *lower_block(Map *flags, Block *block, int depth)
{
    List *statements = list_copy(block);
    List *pending = list_new();
    Block *declarations = list_new();
    Block *guarded = list_new();
    list_truncate(block, 0);
    Builder at = {block, {0}};
    int nesting = depth;
    FOR_EACH (Stmt, stmt, statements)
        nesting += only_way_on(stmt) != NULL;
    FOR_EACH (Stmt, stmt, statements) {
        at.span = stmt->span;
        Block *onward = nesting <= DEEPEST_NESTING ? only_way_on(stmt) : NULL;
        for (int i = stmt_index + 1; onward && i < list_length(statements); i++)
            list_add(onward, list_at(statements, i));
        bool is_last = onward || stmt->kind == STMT_BREAK || stmt_index == list_length(statements) - 1;
        bool is_hoisted = stmt->kind == STMT_DECLARE && !stmt->value && at.block != block;
        List *set =
            lower_statement(flags, is_hoisted ? &(Builder){declarations, stmt->span} : &at, stmt, depth);
        add_flags(pending, set);
        if (is_last)
            break;
        /* An array whose length is computed must stay where it is, so later guards go inside its own. */
        if (stmt->kind == STMT_DECLARE && stmt->value && at.block != block) {
            Block *rest = list_new();
            for (int i = stmt_index + 1; i < list_length(statements); i++)
                list_add(rest, list_at(statements, i));
            add_flags(pending, lower_block(flags, rest, depth + 1));
            list_add_all(at.block, rest);
            break;
        }
        if (list_length(set))
            at.block = emit_if(&(Builder){guarded, stmt->span}, none_set(pending, NULL))->body;
    }
    list_add_all(block, declarations);
    list_add_all(block, guarded);
    return pending;
}

static Stmt *next_in_chain(const Stmt *branch)
{
    Stmt *last = list_last(branch->other);
    return last && last->kind == STMT_IF ? last : NULL;
}

/* Recording each decision of an `else if` chain would nest it deeper than C compilers accept. So the branches
 * of a long one come one after another, and each leaves a block around them all. */
static void flatten_long_chains(Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        int length = 0;
        for (const Stmt *link = stmt; stmt->kind == STMT_IF && link; link = next_in_chain(link))
            length++;
        if (length > DEEPEST_NESTING) {
            Stmt *link = arena_copy(stmt, sizeof *stmt);
            *stmt = (Stmt){.kind = STMT_BLOCK, .span = link->span, .name = "chosen", .body = list_of(link)};
            for (Stmt *next = NULL; link; link = next) {
                next = next_in_chain(link);
                emit_jump(&(Builder){link->body, link->span}, STMT_BREAK, stmt);
                list_add_all(stmt->body, link->other);
                link->other = list_new();
            }
        }
        flatten_long_chains(stmt->body);
        flatten_long_chains(stmt->other);
    }
}

void remove_exits(Function *function)
{
    flatten_long_chains(function->body);
    Stmt *last = list_last(function->body);
    int returns = 0;
    FOR_EACH_STMT (stmt, function->body)
        returns += stmt->kind == STMT_RETURN;
    bool ends_with_return = last && last->kind == STMT_RETURN;
    if (returns == 1 && ends_with_return && last->value) {
        list_truncate(function->body, list_length(function->body) - 1);
        /* What it returns is declared outside any guard, since no jump gets past it. */
        lower_block(map_new(), function->body, 0);
        list_add(function->body, last);
    } else {
        Var *result = function->result->kind == TYPE_VOID
                          ? NULL
                          : var_new("result", type_unqualified(function->result));
        Builder at = {list_new(), function->span};
        returns_to_breaks(function->body, result);
        lower_block(map_new(), function->body, 0);
        if (result) {
            emit_declare(&at, result);
            list_add_all(at.block, function->body);
            emit(&at, STMT_RETURN)->value = expr_var(result);
            function->body = at.block;
        }
    }
}
