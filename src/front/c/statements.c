/* Lowers statements. A goto stays one until the function is complete, and is then structured away. */
#include "front/c/reader.h"

#include "ir/structure.h"

static void find_variable(Expr **slot, void *wanted)
{
    if ((*slot)->kind == EXPR_VAR && (*slot)->var == *(const Var **)wanted)
        *(const Var **)wanted = NULL;
}

/* A declaration goes here, after its initialiser's temporaries, so that it can print with its value. */
static int first_mention(const Block *block, int first, const Var *var)
{
    for (; first < list_length(block); first++) {
        block_walk(list_of(list_at(block, first)), find_variable, (void *)&var);
        if (!var)
            break;
    }
    return first;
}

static void lower_declaration(Reader *reader, const AstDecl *decl)
{
    bind_extents(reader, decl->type);
    if (decl->kind == AST_DECL_GLOBAL) {
        define_global(reader, decl);
        Var *var = variable_of(reader, decl);
        var->comment = join_comments(g_steal_pointer(&reader->frame.comment), var->comment);
    }
    if (decl->kind != AST_DECL_LOCAL)
        return;
    Var *var = declared_variable(reader, decl);
    Expr *length = has_variable_size(decl->type) ? cell_count(reader, decl->type) : NULL;
    int first = next_statement(reader);
    if (decl->body)
        initialise_local(reader, var, decl->body);
    else if (map_has(reader->partly_assigned, var))
        assign_variable(reader, var, expr_zero(var->type)); /* Assigning one part reads the other. */
    Stmt *declaration = emit_declare(&(Builder){list_new(), reader->frame.at.span}, var);
    declaration->value = length;
    list_insert(reader->frame.at.block, first_mention(reader->frame.at.block, first, var), declaration);
}

static void lower_statements(Reader *reader, const AstNode *node)
{
    for (int i = 0; i < node->count; i++)
        lower_statement(reader, node->children[i]);
}

void lower_body(Reader *reader, const AstNode *node, Block *block)
{
    Block *outer = divert(reader, block);
    int cleanups = pending_cleanups(reader);
    if (node && node->kind == AST_COMPOUND) {
        reader->frame.comment =
            join_comments(reader->frame.comment, take_comments(reader, node->position, 0));
        lower_statements(reader, node);
    } else {
        lower_statement(reader, node);
    }
    close_scope(reader, cleanups);
    reader->frame.comment = NULL;
    divert(reader, outer);
}

void dissolve_if_needless(Reader *reader, const Stmt *block)
{
    FOR_EACH (const Stmt, stmt, block->body)
        if (stmt->kind == STMT_DECLARE && !map_has(reader->temporaries, stmt->var))
            return;
    if (map_has(reader->left, block))
        return;
    Block *outer = reader->frame.at.block;
    list_truncate(outer, list_length(outer) - 1);
    list_add_all(outer, block->body);
}

static bool is_conjunction(const AstNode *node)
{
    return node->kind == AST_BINARY && node->op == OP_AND;
}

/* Returns the IF whose body runs when the condition holds. In a conjunction, effects nest another IF. */
static Stmt *lower_guard(Reader *reader, const AstNode *condition)
{
    if (!is_conjunction(condition)) {
        Expr *value = lower_sequenced(reader, condition, NULL);
        return emit_if(&reader->frame.at, value);
    }
    Stmt *guard = lower_guard(reader, condition->children[0]);
    Block *outer = divert(reader, guard->body);
    Expr *value = lower_sequenced(reader, condition->children[1], NULL);
    if (list_length(guard->body))
        guard = emit_if(&reader->frame.at, value);
    else
        guard->value = expr_binary(OP_AND, guard->value, value);
    divert(reader, outer);
    return guard;
}

static void lower_if(Reader *reader, const AstNode *node)
{
    if (!node->children[2]) {
        lower_body(reader, node->children[1], lower_guard(reader, node->children[0])->body);
        return;
    }
    Expr *condition = lower_sequenced(reader, node->children[0], NULL);
    Stmt *branch = emit_if(&reader->frame.at, condition);
    lower_body(reader, node->children[1], branch->body);
    lower_body(reader, node->children[2], branch->other);
}

static bool is_always_true(const Expr *condition)
{
    return condition->kind == EXPR_INTEGER && condition->integer != 0;
}

static void leave_unless(Reader *reader, Stmt *loop, Expr *condition)
{
    if (is_always_true(condition))
        return;
    Builder exit = inside(emit_if(&reader->frame.at, expr_not(condition)));
    map_add(reader->left, loop);
    emit_jump(&exit, STMT_BREAK, loop);
}

/* The pure conjuncts that come first are the loop's own condition. The others are tested in its body. */
static void lower_loop_test(Reader *reader, const AstNode *condition, Stmt *loop)
{
    if (is_conjunction(condition)) {
        lower_loop_test(reader, condition->children[0], loop);
        lower_loop_test(reader, condition->children[1], loop);
        return;
    }
    Block *outer = divert(reader, loop->body);
    Expr *value = lower_sequenced(reader, condition, NULL);
    if (list_length(loop->body))
        leave_unless(reader, loop, value);
    else if (!is_always_true(value))
        loop->value = loop->value ? expr_binary(OP_AND, loop->value, value) : value;
    divert(reader, outer);
}

void lower_loop_body(Reader *reader, const AstNode *body, Stmt *loop)
{
    Frame *frame = &reader->frame;
    Exit on_break = frame->on_break;
    Exit on_continue = frame->on_continue;
    frame->on_break = frame->on_continue = (Exit){loop, pending_cleanups(reader)};
    lower_body(reader, body, loop->body);
    frame->on_break = on_break;
    frame->on_continue = on_continue;
}

static void lower_for(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Stmt *scope = emit(&frame->at, STMT_BLOCK);
    Block *outer = divert(reader, scope->body);
    int cleanups = pending_cleanups(reader);
    lower_statement(reader, node->children[0]);
    Stmt *loop = emit(&frame->at, STMT_LOOP);
    if (node->children[1])
        lower_loop_test(reader, node->children[1], loop);
    divert(reader, loop->other);
    if (node->children[2])
        lower_sequenced_effects(reader, node->children[2]);
    lower_loop_body(reader, node->children[3], loop);
    divert(reader, scope->body);
    close_scope(reader, cleanups);
    divert(reader, outer);
    dissolve_if_needless(reader, scope);
}

static void lower_do(Reader *reader, const AstNode *node)
{
    const AstNode *test = node->children[1];
    bool runs_once = test->kind == AST_CONSTANT && test->integer == 0 && test->real == 0;
    Stmt *loop = emit(&reader->frame.at, runs_once ? STMT_BLOCK : STMT_LOOP);
    lower_loop_body(reader, node->children[0], loop);
    if (runs_once) {
        dissolve_if_needless(reader, loop);
        return;
    }
    Block *outer = divert(reader, loop->other);
    leave_unless(reader, loop, lower_sequenced(reader, test, NULL));
    divert(reader, outer);
}

static Stmt *label_of(Reader *reader, const AstNode *node)
{
    const AstDecl *decl = node->decl;
    const void *cleanups = GINT_TO_POINTER(pending_cleanups(reader) + 1);
    if (map_has(reader->labels, decl) && map_get(reader->labels, decl) != cleanups)
        refuse_code(reader, node->position,
                    "adjoin cannot read a goto that leaves an object with a destructor",
                    "use break, continue or return, or declare the object before the label");
    map_put(reader->labels, decl, cleanups);
    if (!map_has(reader->entities, decl))
        map_put(reader->entities, decl,
                NEW(Stmt, .kind = STMT_LABEL, .name = decl->name, .span = span_of(decl->position)));
    return map_get(reader->entities, decl);
}

void emit_return(Reader *reader, Expr *value)
{
    const Type *result = reader->frame.function->result;
    if (value)
        value = keep_past_cleanups(reader, 0, value);
    else if (type_is_scalar(result))
        value = expr_zero(result);
    else if (result->kind != TYPE_VOID)
        value = expr_var(declare_temporary(reader, "undefined", result));
    run_cleanups(reader, 0, LEAVES_BY_RETURN);
    emit(&reader->frame.at, STMT_RETURN)->value = value;
}

/* Old code may return a value from a void function, or none from another. */
static void lower_return(Reader *reader, const AstNode *operand)
{
    Frame *frame = &reader->frame;
    const Type *result = frame->function->result;
    Expr *value = NULL;
    if (operand && result->kind != TYPE_VOID) {
        /* Increments that still wait are of locals, which nothing will read again. */
        List *outer = g_steal_pointer(&frame->increments);
        value = converted(result, lower_value(reader, operand));
        frame->increments = outer;
    } else if (operand) {
        lower_sequenced_effects(reader, operand);
    }
    emit_return(reader, value);
}

static void lower_compound(Reader *reader, const AstNode *node)
{
    Stmt *block = emit(&reader->frame.at, STMT_BLOCK);
    lower_body(reader, node, block->body);
    dissolve_if_needless(reader, block);
}

static void lower_by_kind(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    switch (node->kind) {
    case AST_EVALUATE:
        lower_sequenced_effects(reader, node->children[0]);
        break;
    case AST_DECLARATION:
        lower_declaration(reader, node->decl);
        break;
    case AST_COMPOUND:
        lower_compound(reader, node);
        break;
    case AST_IF:
        lower_if(reader, node);
        break;
    case AST_FOR:
        lower_for(reader, node);
        break;
    case AST_DO:
        lower_do(reader, node);
        break;
    case AST_SWITCH:
        lower_switch(reader, node);
        break;
    case AST_OPENMP:
        lower_directive(reader, node);
        break;
    case AST_GOTO:
        emit_jump(&frame->at, STMT_GOTO, label_of(reader, node));
        break;
    case AST_BREAK:
        emit_exit(reader, STMT_BREAK, frame->on_break);
        break;
    case AST_CONTINUE:
        emit_exit(reader, stmt_is_loop(frame->on_continue.construct) ? STMT_CONTINUE : STMT_BREAK,
                  frame->on_continue);
        break;
    case AST_AT_EXIT:
        add_cleanup(reader, (Cleanup){node->children[0], .spared = node->is_explicit ? LEAVES_BY_RETURN : 0});
        break;
    case AST_TRY:
        lower_try(reader, node);
        break;
    default:
        g_assert(node->kind == AST_RETURN);
        lower_return(reader, node->children[0]);
    }
}

/* The comments so far go to the first statement that the node becomes, or else wait for the next. */
static void lower_commented(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    bool is_static_local = node->kind == AST_DECLARATION && node->decl->kind == AST_DECL_GLOBAL;
    const char *comment = is_static_local ? NULL : g_steal_pointer(&frame->comment);
    int first = next_statement(reader);
    lower_by_kind(reader, node);
    Stmt *leader = list_at(frame->at.block, first);
    if (leader)
        leader->comment = join_comments(comment, leader->comment);
    else
        frame->comment = node->kind == AST_DECLARATION ? NULL : comment;
}

static void lower_in_scope(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Frame outer = *frame;
    int first = next_statement(reader);
    frame->scope = frame->at.block;
    frame->literals = list_new();
    frame->full = NULL;
    frame->at.span = span_of(node->position);
    lower_commented(reader, node);
    FOR_EACH (Stmt, declaration, frame->literals)
        list_insert(frame->scope, first + declaration_index, declaration);
    frame->scope = outer.scope;
    frame->literals = outer.literals;
    frame->full = outer.full;
    frame->at.span = outer.at.span;
}

void lower_statement(Reader *reader, const AstNode *node)
{
    if (!node)
        return;
    Frame *frame = &reader->frame;
    frame->comment = join_comments(frame->comment, take_comments(reader, node->position, node->last_line));
    if (node->kind == AST_SEQUENCE) {
        lower_statements(reader, node);
    } else if (node->kind == AST_LABEL) {
        list_add(frame->at.block, label_of(reader, node));
        lower_statement(reader, node->children[0]);
    } else if (node->kind == AST_CASE) {
        lower_case(reader, node);
    } else {
        lower_in_scope(reader, node);
    }
}

/* Its declarations join the enclosing block, so the value can mention them. */
Expr *lower_block_value(Reader *reader, const AstNode *node, bool is_used)
{
    for (int i = 0; i < node->count - is_used; i++)
        lower_statement(reader, node->children[i]);
    if (!is_used)
        return NULL;
    const AstNode *last = node->children[node->count - 1];
    for (; last->kind == AST_LABEL; last = last->children[0])
        list_add(reader->frame.at.block, label_of(reader, last));
    return lower_sequenced(reader, last->children[0], NULL);
}

static void receive_parameters(Reader *reader, const AstDecl *decl)
{
    FOR_EACH (Var, parameter, reader->frame.function->parameters) {
        const AstDecl *written = decl->members[parameter_index];
        Var *own = variable_of(reader, written);
        if (own != parameter) {
            emit_declare(&reader->frame.at, own);
            assign_variable(reader, own, expr_var(parameter));
        }
    }
    FOR_EACH (Var, parameter, reader->frame.function->parameters) {
        const AstDecl *written = decl->members[parameter_index];
        parameter->shape = lower_shape(reader, written);
        bind_extents(reader, written->type);
    }
}

void define_function(Reader *reader, const AstDecl *decl, SourceFile *file)
{
    if (is_tgmath_helper(decl))
        return;
    Function *function = function_of(reader, decl);
    function->comment = take_comments(reader, decl->start, 0);
    if (!function->is_library)
        list_add(file->functions, function);
    if (function->unreadable)
        return;
    Frame *frame = &reader->frame;
    frame->function = function;
    frame->scope = frame->literals = frame->at.block;
    receive_parameters(reader, decl);
    if (list_has(reader->roots, decl))
        start_head(reader);
    if (decl->is_virtual)
        lower_dispatch(reader, decl);
    else
        lower_body(reader, decl->body, frame->at.block);
    if (function->unreadable)
        return;
    function->body = frame->at.block;
    structure_gotos(function);
}
