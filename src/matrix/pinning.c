#include "matrix/pinning.h"

#include "ir/allocation.h"
#include "ir/runtime.h"
#include "matrix/walk.h"

static bool is_moving(const Terminal *terminal)
{
    return (terminal->is_dependent || terminal->is_independent) && cell_is_owner(terminal->cell) &&
           terminal->cell->is_written;
}

static bool is_extent(const Expr *node, const void *unused)
{
    (void)unused;
    return expr_is_op(node, OP_EXTENT);
}

/* The call in a branch that does nothing but allocate an array, or deallocate one of the wrong shape. */
static Stmt *refitting_in(const Stmt *branch)
{
    Stmt *call = branch->kind == STMT_IF && list_length(branch->body) == 1 ? list_at(branch->body, 0) : NULL;
    AllocationKind kind = call ? stmt_allocation(call).kind : ALLOCATION_NONE;
    bool is_misfit = kind == ALLOCATION_DEALLOCATE && expr_any(branch->value, is_extent, NULL);
    return kind == ALLOCATION_ALLOCATE || is_misfit ? call : NULL;
}

/* Only if all that changes the owner is such a call, and of no other owner. */
static bool pin(const Analysis *analysis, const Terminal *owner)
{
    List *branches = list_new(), *functions = list_new();
    Map *refittings = map_new();
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH_STMT (stmt, function->body) {
            Stmt *call = refitting_in(stmt);
            if (call && call->facts && call->facts->writes == cells_of(owner->cell)) {
                map_add(refittings, call);
                list_add(branches, stmt);
                list_add_once(functions, function);
            }
            if (stmt->facts && !map_has(refittings, stmt) &&
                (cells_have(stmt->facts->writes, owner->cell) ||
                 cells_have(stmt->facts->clobbers, owner->cell) ||
                 (stmt->target && cells_have(stmt->target->cells, owner->cell))))
                return false;
        }
    FOR_EACH (Stmt, branch, branches) {
        list_truncate(branch->body, 0);
        emit_failure(&(Builder){branch->body, branch->span},
                     arena_format("allocate '%s' before this call, with the shape that it is given here",
                                  shown_name(analysis, owner->port, owner->path)));
    }
    /* They no longer stand for their source. */
    FOR_EACH (Function, function, functions)
        function->has_directives = true;
    return list_length(branches);
}

bool pin_listed_arrays(const Signature *signature, const Analysis *analysis)
{
    bool has_changed = false;
    FOR_EACH (Terminal, terminal, signature_terminals(signature, analysis))
        has_changed |= is_moving(terminal) && pin(analysis, terminal);
    return has_changed;
}

void refuse_moving_arrays(const Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Terminal, terminal, signature_terminals(signature, analysis)) {
        if (!is_moving(terminal) || diags->errors)
            continue;
        diag_error(diags, terminal->port->var ? terminal->port->var->span : signature->head->span,
                   "the size of '%s' is needed on entry, but '%s' allocates or deallocates it",
                   shown_name(analysis, terminal->port, terminal->path), signature->head->name);
        diag_help(diags,
                  "differentiate a routine that calls '%s' and copies it to or from an array of fixed size",
                  signature->head->name);
    }
}
