#include "ir/stmt.h"

#include "ir/arrays.h"

Var *var_new(const char *name, const Type *type)
{
    return NEW(Var, .name = name, .type = type, .kind = VAR_LOCAL);
}

unsigned mark_new(void)
{
    static _Thread_local unsigned latest;
    return ++latest;
}

Stmt *emit(Builder *at, StmtKind kind)
{
    Stmt *stmt = NEW(Stmt, .kind = kind, .span = at->span);
    if (kind == STMT_IF || kind == STMT_LOOP || kind == STMT_FOR || kind == STMT_BLOCK)
        stmt->body = list_new();
    if (kind == STMT_IF || kind == STMT_LOOP)
        stmt->other = list_new();
    if (kind == STMT_CALL)
        stmt->arguments = list_new();
    list_add(at->block, stmt);
    return stmt;
}

Stmt *emit_declare(Builder *at, Var *var)
{
    Stmt *stmt = emit(at, STMT_DECLARE);
    stmt->var = var;
    return stmt;
}

static Expr *converted(const Type *type, Expr *value)
{
    return type_is_scalar(type) ? expr_convert(type, value) : value;
}

Stmt *emit_assign(Builder *at, Expr *target, Expr *value)
{
    Stmt *stmt = emit(at, STMT_ASSIGN);
    stmt->target = target;
    stmt->value = converted(target->type, value);
    return stmt;
}

Var *emit_let(Builder *at, const char *name, Expr *value)
{
    Var *var = var_new(name, type_unqualified(value->type));
    emit_declare(at, var);
    emit_assign(at, expr_var(var), value);
    return var;
}

Expr *emit_snapshot(Builder *at, const char *name, Expr *value)
{
    bool is_constant = value->count == 0 && value->kind != EXPR_VAR;
    return is_constant ? value : expr_var(emit_let(at, name, value));
}

Stmt *emit_call(Builder *at, Expr *target, Function *callee, ...)
{
    Stmt *stmt = emit(at, STMT_CALL);
    stmt->target = target;
    stmt->value = expr_function(callee);
    va_list arguments;
    va_start(arguments, callee);
    for (Expr *argument; (argument = va_arg(arguments, Expr *));) {
        const Var *parameter = list_at(callee->parameters, list_length(stmt->arguments));
        list_add(stmt->arguments, parameter ? converted(parameter->type, argument) : argument);
    }
    va_end(arguments);
    return stmt;
}

Stmt *emit_if(Builder *at, Expr *condition)
{
    Stmt *stmt = emit(at, STMT_IF);
    stmt->value = condition;
    return stmt;
}

Stmt *emit_for(Builder *at, const char *counter, Expr *first, Expr *limit)
{
    Stmt *stmt = emit(at, STMT_FOR);
    stmt->var = var_new(counter, type_unqualified(limit->type));
    stmt->value = expr_convert(limit->type, first);
    stmt->limit = limit;
    return stmt;
}

Stmt *emit_jump(Builder *at, StmtKind kind, Stmt *construct)
{
    Stmt *stmt = emit(at, kind);
    stmt->construct = construct;
    return stmt;
}

Builder inside(const Stmt *stmt)
{
    return (Builder){stmt->body, stmt->span};
}

void move_comment(Stmt *from, Stmt *to)
{
    const char *comment = from->comment;
    from->comment = NULL;
    if (comment)
        to->comment = to->comment ? arena_format("%s\n%s", comment, to->comment) : comment;
}

void leave_anchor(Stmt *stmt)
{
    *stmt = (Stmt){.kind = STMT_BLOCK,
                   .span = stmt->span,
                   .comment = stmt->comment,
                   .body = list_new(),
                   .facts = stmt->facts};
}

bool stmt_is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP || stmt->kind == STMT_FOR;
}

bool block_has_loop(const Block *block)
{
    FOR_EACH (Stmt, stmt, block)
        if (stmt_is_loop(stmt) || block_has_loop(stmt->body) || block_has_loop(stmt->other))
            return true;
    return false;
}

bool stmt_is_cut_short(const Stmt *outer)
{
    g_autoptr(Map) inner = map_on_heap();
    FOR_EACH_STMT (stmt, list_of((void *)outer)) {
        if (stmt != outer || stmt->kind == STMT_BLOCK)
            map_add(inner, stmt);
        if (stmt->kind == STMT_RETURN || (stmt->construct && !map_has(inner, stmt->construct)))
            return true;
    }
    return false;
}

double guessed_trips(const Stmt *loop)
{
    if (loop->kind == STMT_FOR && loop->value->kind == EXPR_INTEGER && loop->limit->kind == EXPR_INTEGER)
        return MAX((double)loop->limit->integer - (double)loop->value->integer, 1);
    return GUESSED_TRIPS;
}

bool block_never_ends(const Block *block)
{
    const Stmt *last = list_last(block);
    if (!last)
        return false;
    if (last->kind == STMT_IF)
        return block_never_ends(last->body) && block_never_ends(last->other);
    return last->kind == STMT_BREAK || last->kind == STMT_CONTINUE || last->kind == STMT_RETURN ||
           last->kind == STMT_GOTO;
}

/* A large program does not fit the cache, so the misses had better overlap. */
static inline void prefetch_statements(const Block *block)
{
    for (int i = 0; i < list_length(block); i++) {
        const Stmt *stmt = block->pdata[i];
        __builtin_prefetch(stmt);
        __builtin_prefetch(&stmt->other);
    }
}

List *block_gather(List *all, const Block *block)
{
    int length = list_length(block);
    prefetch_statements(block);
    for (int i = 0; i < length; i++) {
        const Stmt *stmt = block->pdata[i];
        list_add(all, stmt);
        if (stmt->body)
            block_gather(all, stmt->body);
        if (stmt->other)
            block_gather(all, stmt->other);
    }
    return all;
}

List *block_flatten(const Block *block)
{
    return block_gather(list_new(), block);
}

int block_size(const Block *block)
{
    int size = list_length(block);
    FOR_EACH (Stmt, stmt, block)
        if (stmt->body)
            size += block_size(stmt->body) + block_size(stmt->other);
    return size;
}

typedef void ExprWalker(Expr **slot, ExprVisitor *visit, void *context);

static inline void walk_inputs(Stmt *stmt, ExprWalker *walk, ExprVisitor *visit, void *context)
{
    if (stmt->value)
        walk(&stmt->value, visit, context);
    if (stmt->limit)
        walk(&stmt->limit, visit, context);
    for (int i = 0; i < list_length(stmt->arguments); i++)
        walk((Expr **)&stmt->arguments->pdata[i], visit, context);
}

static inline void walk_statement(Stmt *stmt, ExprWalker *walk, ExprVisitor *visit, void *context)
{
    walk_inputs(stmt, walk, visit, context);
    if (stmt->target)
        walk(&stmt->target, visit, context);
    if (stmt->shadow)
        walk(&stmt->shadow, visit, context);
}

void stmt_walk(Stmt *stmt, ExprVisitor *visit, void *context)
{
    walk_statement(stmt, expr_walk, visit, context);
}

void stmt_walk_unshared(Stmt *stmt, ExprVisitor *visit, void *context)
{
    walk_statement(stmt, expr_walk_unshared, visit, context);
}

void stmt_walk_reads(Stmt *stmt, ExprVisitor *visit, void *context)
{
    walk_inputs(stmt, expr_walk_reads, visit, context);
    if (stmt->kind == STMT_RETURN)
        expr_walk_reads(&stmt->shadow, visit, context);
    if (stmt->target)
        place_walk_reads(stmt->target, visit, context);
}

static void walk_block(const Block *block, ExprWalker *walk, ExprVisitor *visit, void *context)
{
    FOR_EACH (Stmt, stmt, block) {
        walk_statement(stmt, walk, visit, context);
        if (stmt->body) {
            walk_block(stmt->body, walk, visit, context);
            walk_block(stmt->other, walk, visit, context);
        }
    }
}

void block_walk(const Block *block, ExprVisitor *visit, void *context)
{
    walk_block(block, expr_walk, visit, context);
}

void block_walk_unshared(const Block *block, ExprVisitor *visit, void *context)
{
    walk_block(block, expr_walk_unshared, visit, context);
}

void stmt_survey(const Stmt *stmt, Recent *met, ExprVisitor *visit, void *context)
{
    if (stmt->value)
        expr_survey(stmt->value, met, visit, context);
    if (stmt->limit)
        expr_survey(stmt->limit, met, visit, context);
    FOR_EACH (Expr, argument, stmt->arguments)
        expr_survey(argument, met, visit, context);
    if (stmt->target)
        expr_survey(stmt->target, met, visit, context);
    if (stmt->shadow)
        expr_survey(stmt->shadow, met, visit, context);
}

void block_survey(const Block *block, Recent *met, ExprVisitor *visit, void *context)
{
    FOR_EACH (Stmt, stmt, block) {
        stmt_survey(stmt, met, visit, context);
        if (stmt->body) {
            block_survey(stmt->body, met, visit, context);
            block_survey(stmt->other, met, visit, context);
        }
    }
}

void block_rewrite(Block *block, StmtRewriter *rewrite, void *context)
{
    if (!list_length(block))
        return;
    g_autoptr(List) rewritten = list_on_heap();
    prefetch_statements(block);
    FOR_EACH (Stmt, stmt, block) {
        if (stmt->body) {
            block_rewrite(stmt->body, rewrite, context);
            block_rewrite(stmt->other, rewrite, context);
        }
        int first = list_length(rewritten);
        if (!rewrite(&(Builder){rewritten, stmt->span}, stmt, context))
            list_add(rewritten, stmt);
        for (int i = first; stmt->is_guarded && i < list_length(rewritten); i++)
            FOR_EACH_STMT (part, list_of(list_at(rewritten, i)))
                part->is_guarded = true;
        /* The user's comment stays above whatever the statement became, or else the rest of its line. */
        if (!stmt->comment)
            continue;
        Stmt *leader = list_at(rewritten, first);
        Stmt *next = list_at(block, stmt_index + 1);
        if (!leader && next && next->span.line == stmt->span.line)
            leader = next;
        if (leader && g_strcmp0(leader->comment, stmt->comment) != 0)
            move_comment(stmt, leader);
    }
    list_replace(block, rewritten);
}

static bool is_variable_address(const Expr *pointer)
{
    pointer = expr_uncast(pointer);
    return pointer->kind == EXPR_FUNCTION || pointer->kind == EXPR_STRING ||
           (pointer->kind == EXPR_ADDRESS && place_variable(pointer->operands[0]) &&
            !place_variable(pointer->operands[0])->is_weak);
}

/* The outcome of a test that can have only one, which a compiler would warn of; else NULL. */
static Expr *foregone_test(Expr *test)
{
    OpForm form = op_info(test->op)->form;
    for (int i = 0; i < (form == FORM_LOGICAL ? test->count : test->op == OP_SELECT); i++)
        if (is_variable_address(test->operands[i]))
            test->operands[i] = expr_integer(&type_int, 1);
    if (test->op == OP_NOT && test->operands[0]->kind == EXPR_INTEGER)
        return expr_integer(&type_int, !test->operands[0]->integer);
    if (form != FORM_COMPARISON || type_is_floating(test->operands[0]->type))
        return NULL;
    if (expr_equal(test->operands[0], test->operands[1]))
        return expr_integer(&type_int, test->op == OP_EQ || test->op == OP_LE || test->op == OP_GE);
    for (int side = 0; side < 2; side++) {
        const Expr *other = test->operands[!side];
        if (!expr_is_number(test->operands[side], 0))
            continue;
        if (is_variable_address(other) && (test->op == OP_EQ || test->op == OP_NE))
            return expr_integer(&type_int, test->op == OP_NE);
        if (other->type->is_unsigned &&
            (test->op == (side ? OP_GE : OP_LE) || test->op == (side ? OP_LT : OP_GT)))
            return expr_integer(&type_int, test->op == OP_GE || test->op == OP_LE);
    }
    return NULL;
}

Expr *expr_refolded(Expr *expr)
{
    Expr **operands = expr->operands;
    if (expr->kind == EXPR_ADDRESS)
        return expr_address(operands[0]);
    if (expr->kind == EXPR_ELEMENT && operands[0]->kind == EXPR_ADDRESS) {
        Expr *element = expr_element(operands[0], operands[1]);
        element->cells = expr->cells;
        return element;
    }
    Expr *verdict = expr->kind == EXPR_OP ? foregone_test(expr) : NULL;
    if (verdict)
        return verdict;
    if (expr->kind != EXPR_OP ||
        expr->operands[expr->op == OP_SELECT ? 0 : expr->count - 1]->kind != EXPR_INTEGER)
        return expr;
    if (expr->op == OP_CONVERT)
        return expr_convert(expr->type, operands[0]);
    if (expr->op == OP_OFFSET)
        return expr_offset(operands[0], operands[1], operands[2]);
    if (expr->op == OP_SELECT)
        return operands[operands[0]->integer ? 1 : 2];
    bool is_arithmetic = expr->op >= OP_ADD && expr->op <= OP_REM;
    if (type_is_integral(operands[0]->type) && (is_arithmetic || op_info(expr->op)->form == FORM_COMPARISON))
        return expr_binary(expr->op, operands[0], operands[1]);
    return expr;
}

static void substitute(Expr **slot, void *replacements)
{
    const Expr *replacement = (*slot)->kind == EXPR_VAR ? map_get(replacements, (*slot)->var) : NULL;
    if (replacement)
        *slot = expr_copy(replacement);
    else if (!(*slot)->is_shared)
        *slot = expr_refolded(*slot);
}

void expr_substitute(Expr **slot, Map *replacements)
{
    expr_walk(slot, substitute, replacements);
}

void block_substitute(const Block *block, Map *replacements)
{
    block_walk(block, substitute, replacements);
    FOR_EACH_STMT (stmt, block)
        if (stmt->kind == STMT_IF && is_variable_address(stmt->value))
            stmt->value = expr_integer(&type_int, 1);
}

static void rename_variable(Expr **slot, void *renamed)
{
    Var *var = (*slot)->kind == EXPR_VAR ? map_get(renamed, (*slot)->var) : NULL;
    if (var)
        expr_own(slot)->var = var;
}

static Var *copy_variable(const Var *var, Map *renamed)
{
    Var *copy = arena_copy(var, sizeof *var);
    map_put(renamed, var, copy);
    return copy;
}

/* An extent may mention a later parameter. */
static void copy_shape(Var *parameter, Map *renamed)
{
    const List *shape = parameter->shape;
    parameter->shape = shape ? list_new() : NULL;
    FOR_EACH (Expr, extent, shape) {
        Expr *own = expr_copy(extent);
        expr_walk(&own, rename_variable, renamed);
        list_add(parameter->shape, own);
    }
}

static Stmt *copy_statement(const Stmt *stmt, Map *renamed)
{
    Stmt *copy = arena_copy(stmt, sizeof *stmt);
    if (stmt->body)
        map_put(renamed, stmt, copy);
    if (stmt->construct && map_has(renamed, stmt->construct))
        copy->construct = map_get(renamed, stmt->construct);
    copy->var = stmt->var ? copy_variable(stmt->var, renamed) : NULL;
    copy->target = expr_copy(stmt->target);
    copy->value = expr_copy(stmt->value);
    copy->limit = expr_copy(stmt->limit);
    copy->shadow = expr_copy(stmt->shadow);
    copy->arguments = stmt->arguments ? list_new() : NULL;
    FOR_EACH (Expr, argument, stmt->arguments)
        list_add(copy->arguments, expr_copy(argument));
    copy->reductions = stmt->reductions ? list_new() : NULL;
    FOR_EACH (Var, sum, stmt->reductions)
        list_add(copy->reductions, map_has(renamed, sum) ? map_get(renamed, sum) : sum);
    stmt_walk(copy, rename_variable, renamed);
    copy->body = block_copy(stmt->body, renamed);
    copy->other = block_copy(stmt->other, renamed);
    return copy;
}

Block *block_copy(const Block *block, Map *renamed)
{
    Block *copy = block ? list_new() : NULL;
    FOR_EACH (Stmt, stmt, block)
        list_add(copy, copy_statement(stmt, renamed));
    return copy;
}

Function *function_copy(const Function *function)
{
    Map *renamed = map_on_heap();
    Function *copy = arena_copy(function, sizeof *function);
    copy->origin = function_origin(function);
    copy->label = function->body ? NULL : function->label;
    copy->parameters = list_new();
    FOR_EACH (Var, parameter, function->parameters)
        list_add(copy->parameters, copy_variable(parameter, renamed));
    FOR_EACH (Var, parameter, copy->parameters)
        copy_shape(parameter, renamed);
    copy->body = block_copy(function->body, renamed);
    map_free(renamed);
    return copy;
}

void retype_call(const Stmt *stmt)
{
    if (stmt_callee(stmt) && stmt_callee(stmt)->origin)
        stmt->value->type = type_pointer(function_type(stmt_callee(stmt)));
}

void retype_calls(const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        retype_call(stmt);
}

static bool has_type(const Function *function, const Type *type)
{
    bool is_same = type->element == function->result && type->is_variadic == function->is_variadic &&
                   list_length(type->parameters) == list_length(function->parameters);
    FOR_EACH (Var, parameter, is_same ? function->parameters : NULL)
        is_same &= parameter->type == list_at(type->parameters, parameter_index);
    return is_same;
}

const Type *function_type(const Function *function)
{
    static const char latest;
    const Type *type = map_get(map_cache(&latest), function->parameters);
    if (type && has_type(function, type))
        return type;
    g_autoptr(List) parameters = list_on_heap();
    FOR_EACH (Var, parameter, function->parameters)
        list_add(parameters, parameter->type);
    type = type_function(function->result, parameters, function->is_variadic);
    map_put(map_cache(&latest), function->parameters, type);
    return type;
}

Function *function_origin(const Function *function)
{
    return function->origin ? function->origin : (Function *)function;
}

Function *copy_as_stand_in(Function *routine)
{
    Function *copy = function_copy(routine);
    copy->origin = copy->stand_in = NULL;
    copy->stands_for = routine;
    return copy;
}
