#include "diff/crossings.h"

static void write_anew(const Analysis *analysis, Function *function)
{
    function->has_directives |= !facts_of(analysis, function)->is_active;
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
            const Proviso *proviso = stmt_callee(stmt) ? stmt_callee(stmt)->proviso : NULL;
            if (proviso && (has_crossing(analysis, stmt, stmt->facts->block) ||
                            has_crossing(analysis, stmt, stmt->facts->old_block)))
                require_proviso(analysis->head, proviso);
        }
}
