#include "front/matlab/names.h"

enum { MOST_SCRIPTS = 1000 };

void walk_scoped_expr(Expr **slot, Routine *scope, ScopedVisitor *visit, void *context)
{
    if (!*slot || !visit(slot, scope, context))
        return;
    if (expr_is_op(*slot, OP_LAMBDA))
        walk_scoped_expr(&(*slot)->routine->expression, (*slot)->routine, visit, context);
    for (int i = 0; i < (*slot)->count; i++)
        walk_scoped_expr(&(*slot)->operands[i], scope, visit, context);
}

void walk_scoped(const Block *block, Routine *scope, ScopedVisitor *visit, void *context)
{
    FOR_EACH_STMT (stmt, block)
        FOR_EACH_OF (Expr *, slot, LIST(&stmt->value, &stmt->limit, &stmt->target))
            walk_scoped_expr(slot, scope, visit, context);
}

typedef struct {
    Path *path;
    Routine *routine;
    int spliced;
} Splicer;

/* The script that a statement runs; NULL if it is no such statement. */
static const MatlabFile *script_of(const Splicer *splicer, const Stmt *stmt)
{
    const Expr *name = stmt->kind == STMT_ASSIGN && !stmt->target ? stmt->value : NULL;
    if (name && expr_is_op(name, OP_INDEX) && name->count == 1)
        name = name->operands[0];
    if (!name || name->kind != EXPR_VAR || map_has(splicer->routine->assigned, name->var->name))
        return NULL;
    Found found = find_function(splicer->path, splicer->routine, name->var->name);
    return found.file && !found.routine && !found.file->class_name && !found.file->fault ? found.file : NULL;
}

static bool splice_script(Builder *at, Stmt *stmt, void *context)
{
    Splicer *splicer = context;
    const MatlabFile *script = script_of(splicer, stmt);
    if (!script)
        return false;
    const Diagnostic *fault = NULL;
    Block *body = parse_matlab_statements(script->text, (Span){script->path, 1}, splicer->routine, &fault);
    bool returns = false;
    FOR_EACH_STMT (inner, body)
        returns |= inner->kind == STMT_RETURN;
    if (fault || ++splicer->spliced > MOST_SCRIPTS) {
        splicer->routine->file->fault =
            NEW(Diagnostic, SEVERITY_ERROR, stmt->span, "this script defines functions, or runs itself",
                "make it a function");
        return false;
    }
    /* A return leaves only the script, so that becomes a loop of one trip. */
    Stmt *once = returns ? emit(at, STMT_LOOP) : NULL;
    FOR_EACH_STMT (inner, body) {
        inner->construct = inner->kind == STMT_RETURN ? once : inner->construct;
        inner->kind = inner->kind == STMT_RETURN ? STMT_BREAK : inner->kind;
    }
    if (once) {
        once->target = expr_var(routine_temporary(splicer->routine, "once"));
        once->limit = expr_constant(1);
    }
    block_rewrite(body, splice_script, splicer);
    list_add_all(once ? once->body : at->block, body);
    return true;
}

/* An anonymous function captures the variables of the routines around it. */
static bool is_variable(Routine *scope, const char *name)
{
    if (map_has(scope->assigned, name))
        return true;
    if (scope->name || !is_variable(scope->parent, name))
        return false;
    Var *captured = routine_variable(scope, name);
    map_add(scope->assigned, name);
    list_add(scope->captured, captured);
    return true;
}

/* The dotted name of the function that a chain of members is; NULL if it is anything else. */
static const char *function_name(Path *path, Routine *scope, const Expr *expr)
{
    if (expr->kind == EXPR_VAR)
        return is_variable(scope, expr->var->name) ? NULL : expr->var->name;
    if (!expr_is_op(expr, OP_MEMBER) || expr->operands[1]->kind != EXPR_STRING)
        return NULL;
    const char *prefix = function_name(path, scope, expr->operands[0]);
    Found found = prefix ? find_function(path, scope, prefix) : (Found){0};
    if (!prefix || (found.routine && !found.file->class_name) || found.is_compiled)
        return NULL;
    return arena_format("%s.%s", prefix, expr->operands[1]->name);
}

static bool resolve(Expr **slot, Routine *scope, void *path)
{
    Expr *expr = *slot;
    if (expr_is_op(expr, OP_LAMBDA)) {
        Routine *lambda = expr->routine;
        walk_scoped_expr(&lambda->expression, lambda, resolve, path);
        List *captured = list_new();
        FOR_EACH (Var, var, lambda->captured)
            list_add(captured, expr_var(routine_variable(scope, var->name)));
        *slot = expr_node(OP_LAMBDA, captured);
        (*slot)->routine = lambda;
        return false;
    }
    bool has_arguments = expr_is_op(expr, OP_INDEX);
    const char *name = function_name(path, scope, has_arguments ? expr->operands[0] : expr);
    if (name)
        *slot = expr_named(OP_APPLY, name, has_arguments ? expr_operands(expr, 1) : NULL);
    return true;
}

void resolve_block(Path *path, Routine *routine, const Block *block)
{
    if (map_has(routine->by_name, "ans"))
        map_add(routine->assigned, "ans");
    walk_scoped(block, routine, resolve, path);
    FOR_EACH_STMT (stmt, block)
        if (stmt->kind == STMT_ASSIGN && !stmt->target)
            routine->is_open |= expr_applies(stmt->value, "load") || expr_applies(stmt->value, "eval");
    if (routine->is_open)
        routine_variable(routine, "adjoin_workspace");
}

void resolve_names(Path *path, MatlabFile *file)
{
    FOR_EACH (Routine, routine, file->origin == ORIGIN_USER ? file->routines : NULL)
        block_rewrite(routine->body, splice_script, &(Splicer){path, routine});
    lift_nested(file);
    FOR_EACH (Routine, routine, file->routines)
        resolve_block(path, routine, routine->body);
    if (file->script && !file->fault)
        resolve_block(path, file->script, file->script->body);
    FOR_EACH (Property, property, file->properties)
        walk_scoped_expr(&property->initial, file->script, resolve, path);
    if (file->fault)
        list_truncate(file->routines, 0);
}

typedef struct {
    Path *path;
    List *routines, *others;
} CallTree;

static bool note_callee(Expr **slot, Routine *scope, void *context)
{
    const CallTree *tree = context;
    if (!expr_is_op(*slot, OP_APPLY) && !expr_is_op(*slot, OP_HANDLE))
        return true;
    const Routine *callee = find_function(tree->path, scope, (*slot)->name).routine;
    if (callee)
        list_add_once(tree->routines, callee);
    else if (tree->others)
        list_add(tree->others, (*slot)->name);
    return true;
}

List *call_tree(Path *path, Routine *routine, List *others)
{
    CallTree tree = {path, list_of(routine), others};
    FOR_EACH (Routine, reached, tree.routines) {
        walk_scoped(reached->body, reached, note_callee, &tree);
        walk_scoped_expr(&reached->expression, reached, note_callee, &tree);
    }
    return tree.routines;
}
