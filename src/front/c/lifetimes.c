/* Ends the lives of objects. Each exit from a scope or a full expression gets its own copy of the
 * destructions that are then due:
 *
 *     { Lock a;  if (done) break;  work(); }     { ...  if (done) { ~a; break; }  work();  ~a; }
 */
#include "front/c/reader.h"

typedef struct FullExpression {
    const Block *block; /* where it starts; any other runs only sometimes */
    Builder declarations;
} FullExpression;

Var *declared_variable(Reader *reader, const AstDecl *decl)
{
    Var *var = variable_of(reader, decl);
    if (map_add(reader->declared, decl))
        return var;
    Var *copy = arena_copy(var, sizeof *var);
    map_add(reader->modified, copy);
    if (is_exposed(reader, var))
        map_add(reader->exposed, copy);
    rebind_variable(reader, decl, copy);
    return copy;
}

int pending_cleanups(const Reader *reader)
{
    return list_length(reader->frame.cleanups);
}

void add_cleanup(Reader *reader, Cleanup cleanup)
{
    list_add(reader->frame.cleanups, arena_copy(&cleanup, sizeof cleanup));
}

/* A destructor that throws ends the program, so no cleanups are pending for one. */
static void run_cleanup(Reader *reader, const Cleanup *cleanup)
{
    Frame *frame = &reader->frame;
    Frame outer = *frame;
    frame->cleanups = list_new();
    frame->on_throw = (Exit){NULL};
    frame->full = NULL;
    if (cleanup->condition)
        divert(reader, emit_if(&frame->at, expr_var(cleanup->condition))->body);
    if (cleanup->caught)
        release_exception(reader, cleanup->caught);
    else
        lower_sequenced_effects(reader, cleanup->destruction);
    *frame = outer;
}

void run_cleanups(Reader *reader, int kept, Leaving how)
{
    for (int i = pending_cleanups(reader) - 1; i >= kept; i--) {
        const Cleanup *cleanup = list_at(reader->frame.cleanups, i);
        if (!(cleanup->spared & how))
            run_cleanup(reader, cleanup);
    }
}

void lower_guarded(Reader *reader, const AstNode *node)
{
    int position = pending_cleanups(reader);
    add_cleanup(reader, (Cleanup){node->children[1], .spared = LEAVES_PLAINLY | LEAVES_BY_RETURN});
    lower_sequenced_effects(reader, node->children[0]);
    list_remove_at(reader->frame.cleanups, position);
}

void close_scope(Reader *reader, int kept)
{
    if (pending_cleanups(reader) == kept)
        return;
    if (!block_never_ends(reader->frame.at.block))
        run_cleanups(reader, kept, LEAVES_PLAINLY);
    list_truncate(reader->frame.cleanups, kept);
}

void emit_exit(Reader *reader, StmtKind kind, Exit to)
{
    run_cleanups(reader, to.cleanups, LEAVES_PLAINLY);
    if (kind == STMT_BREAK)
        map_add(reader->left, to.construct);
    emit_jump(&reader->frame.at, kind, to.construct);
}

Expr *keep_past_cleanups(Reader *reader, int kept, Expr *value)
{
    return pending_cleanups(reader) == kept || is_invariant(reader, value)
               ? value
               : save_value(reader, "value", value);
}

Expr *lower_temporary(Reader *reader, const AstNode *node)
{
    Frame *frame = &reader->frame;
    Var *var = declared_variable(reader, node->decl);
    bool is_conditional = frame->full && frame->full->block != frame->at.block;
    Builder *early = is_conditional ? &frame->full->declarations : &frame->at;
    emit_declare(early, var);
    if (node->children[0])
        lower_sequenced_effects(reader, node->children[0]);
    if (!node->children[1])
        return expr_var(var);
    Var *exists = is_conditional ? emit_let(early, "exists", expr_zero(&type_bool)) : NULL;
    if (exists) {
        map_add(reader->modified, exists);
        emit_assign(&frame->at, expr_var(exists), expr_integer(&type_bool, 1));
    }
    add_cleanup(reader, (Cleanup){node->children[1], NULL, exists, node->is_explicit});
    return expr_var(var);
}

Expr *lower_full_expression(Reader *reader, const AstNode *node, Var *hint, bool is_used)
{
    Frame *frame = &reader->frame;
    FullExpression full = {frame->at.block, {list_new(), frame->at.span}};
    FullExpression *outer = frame->full;
    int first = next_statement(reader);
    int kept = pending_cleanups(reader);
    /* One inside another, as a default argument is, ends with that. */
    frame->full = outer ? outer : &full;
    Expr *value = is_used ? lower_sequenced(reader, node->children[0], hint) : NULL;
    if (!is_used)
        lower_sequenced_effects(reader, node->children[0]);
    frame->full = outer;
    if (outer)
        return value;
    FOR_EACH (Stmt, stmt, full.declarations.block)
        list_insert(frame->at.block, first + stmt_index, stmt);
    value = value ? keep_past_cleanups(reader, kept, value) : NULL;
    for (int i = pending_cleanups(reader) - 1; i >= kept; i--)
        if (!((const Cleanup *)list_at(frame->cleanups, i))->outlasts_expression)
            run_cleanup(reader, list_remove_at(frame->cleanups, i));
    return value;
}
