#include "diff/crossings.h"

#include "analysis/library.h"
#include "ir/runtime.h"

static const Proviso *proviso_of(const Stmt *stmt)
{
    return stmt_callee(stmt) ? stmt_callee(stmt)->proviso : NULL;
}

static bool allocates(const Block *block)
{
    FOR_EACH_STMT (stmt, block)
        if (proviso_of(stmt) && stmt_call_kind(stmt) == CALL_ALLOCATE)
            return true;
    return false;
}

/* NULL if the statement frees no dependent's first block. */
static const Port *dependent_freed_by(const Stmt *stmt, const List *terminals)
{
    if (!proviso_of(stmt) || stmt_call_kind(stmt) != CALL_FREE)
        return NULL;
    FOR_EACH_CELL (freed, stmt->facts->block)
        FOR_EACH (const Terminal, terminal, freed->object->kind == OBJECT_ENTRY ? terminals : NULL)
            if (terminal->is_dependent && terminal->cell->has_shadow &&
                terminal->cell->object == freed->object)
                return terminal->port;
    return NULL;
}

bool forbid_resizing(const Analysis *analysis, const List *terminals)
{
    bool has_changed = false;
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, branch, facts_of(analysis, function)->statements) {
            const Port *port = NULL;
            FOR_EACH (Stmt, stmt, branch->kind == STMT_IF && allocates(branch->body) ? branch->body : NULL)
                port = port ? port : dependent_freed_by(stmt, terminals);
            if (!port)
                continue;
            branch->body = list_new();
            emit_failure(&(Builder){branch->body, branch->span},
                         arena_format("this resizes the dependent '%s', which would lose its seed; give it "
                                      "and its adjoint their final size before the call",
                                      port->name));
            has_changed = true;
        }
    return has_changed;
}

/* A passive routine that others can link to would be called as it was compiled, with all that it calls. */
static void write_anew(const Analysis *analysis, Function *function)
{
    for (; function && !facts_of(analysis, function)->is_active;
         function = facts_of(analysis, function)->caller)
        function->has_directives |= !function->is_private;
}

static bool has_crossing(const Analysis *analysis, const Stmt *call, const CellSet *blocks)
{
    for (int i = 0; blocks && i < blocks->count; i++) {
        const Object *block = blocks->cells[i]->object;
        if (block->kind != OBJECT_HEAP || block->outlives || block->is_exposed ||
            block->site->facts->is_frozen != call->facts->is_frozen)
            return true;
        if (block->site->facts->function != call->facts->function && !call->facts->is_frozen) {
            write_anew(analysis, block->site->facts->function);
            write_anew(analysis, call->facts->function);
        }
    }
    return false;
}

static void require_proviso(const Function *head, const Proviso *proviso)
{
    const char *cause = arena_format("%s:%d: '%s' may allocate or free memory that its caller owns, and %s",
                                     head->span.file, head->span.line, head->name, proviso->failure);
    const char *guard = arena_format("#if !(%s)\n#error \"%s\"\n#endif", proviso->condition,
                                     (char *)arena_adopt(g_strescape(cause, NULL), g_free));
    if (!list_has_text(head->file->prologue, guard))
        list_add(head->file->prologue, guard);
}

void guard_crossings(const Analysis *analysis)
{
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            const Proviso *proviso = proviso_of(stmt);
            if (proviso && (has_crossing(analysis, stmt, stmt->facts->block) ||
                            has_crossing(analysis, stmt, stmt->facts->old_block)))
                require_proviso(analysis->head, proviso);
        }
}
