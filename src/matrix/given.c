#include "matrix/given.h"

typedef enum { USE_NONE, USE_READ, USE_STORE, USE_STORE_IN_BRANCH } Use;

typedef struct {
    const Cell *pointer;
    Map *entered; /* the set of instances */
    bool is_read;
} Search;

static void note_read(Expr **slot, void *context)
{
    Search *search = context;
    search->is_read |= !(*slot)->value && cells_have((*slot)->cells, search->pointer);
}

/* In the order of the text, with each callee at its call. */
static Use first_use_in(Search *search, const Block *block, bool is_in_branch)
{
    FOR_EACH (Stmt, stmt, block) {
        if (!stmt->facts)
            continue;
        stmt_walk_reads(stmt, note_read, search);
        if (search->is_read || cells_have(stmt->facts->reads, search->pointer))
            return USE_READ;
        Use use = first_use_in(search, stmt->body, is_in_branch || stmt->kind == STMT_IF);
        use = use ? use : first_use_in(search, stmt->other, true);
        FOR_EACH (Function, callee, stmt->facts->callees)
            if (!use && map_add(search->entered, callee))
                use = first_use_in(search, callee->body, is_in_branch);
        if (use)
            return use;
        if (cells_have(stmt->facts->writes, search->pointer) ||
            (stmt->target && !stmt->target->value && cells_have(stmt->target->cells, search->pointer)))
            return is_in_branch ? USE_STORE_IN_BRANCH : USE_STORE;
    }
    return USE_NONE;
}

static Use first_use(const Analysis *analysis, const Cell *pointer)
{
    return first_use_in(&(Search){pointer, map_new()}, analysis->head->body, false);
}

static bool may_lead_to_heap(const Cell *pointer)
{
    FOR_EACH_CELL (target, pointer->targets)
        if (target->object->kind == OBJECT_HEAP && position_current(target)->has_shadow)
            return true;
    return false;
}

/* What the head points somewhere itself may be undefined until then. A bare address of reals is never
 * followed, so it may be taken in doubt. */
static bool is_given(const Analysis *analysis, const Cell *pointer)
{
    if (!pointer->is_written)
        return true;
    if (cell_is_owner(pointer) || may_lead_to_heap(pointer))
        return false;
    const Type *type = pointer->type;
    Use use = first_use(analysis, pointer);
    return use == USE_READ || (use == USE_STORE_IN_BRANCH && !analysis->head->interface &&
                               type_is_pointer(type) && type_is_floating(type->element));
}

void mark_given_pointers(const Analysis *analysis)
{
    FOR_EACH (Cell, cell, analysis->memory->cells)
        cell->is_given = cell->holds == HOLDS_POINTER && cell->has_shadow && cell->object->outlives &&
                         is_given(analysis, cell);
}

static bool is_freed(const Analysis *analysis, const Cell *pointer)
{
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements)
            FOR_EACH_CELL (block, call_frees(stmt_call_kind(stmt)) ? stmt->facts->block : NULL)
                if (cells_have(pointer->targets, block))
                    return true;
    return false;
}

void refuse_kept_blocks(const Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH (Terminal, terminal, signature_terminals(signature, analysis)) {
        const Cell *cell = terminal->cell;
        const Var *var = terminal->port->var;
        if (diags->errors || !var || var->kind != VAR_PARAMETER || cell->object->kind != OBJECT_ENTRY ||
            cell->holds != HOLDS_POINTER || !cell->has_shadow || cell_is_owner(cell) ||
            !may_lead_to_heap(cell) || (first_use(analysis, cell) != USE_READ && is_freed(analysis, cell)))
            continue;
        diag_error(diags, var->span,
                   "'%s%s' keeps memory that the head allocates, and its derivatives would be lost",
                   terminal->port->name, terminal->path);
        diag_help(diags, "allocate it before the call, outside the head");
    }
}

void refuse_moving_blocks(const Signature *signature, const Analysis *analysis, Diagnostics *diags)
{
    FOR_EACH_OF (Terminal, terminal, signature_terminals(signature, analysis)) {
        const Cell *cell = terminal->cell;
        const Var *var = terminal->port->var;
        if (diags->errors || !var || var->kind != VAR_PARAMETER || cell->object->kind != OBJECT_ENTRY ||
            cell->holds != HOLDS_POINTER || !cell->has_shadow ||
            !(may_lead_to_heap(cell) || is_freed(analysis, cell)))
            continue;
        diag_error(
            diags, var->span.line ? var->span : signature->head->span,
            "'%s' has an array that carries derivatives, and that this function may reallocate or free",
            terminal->port->name);
        diag_help(diags,
                  "give it its size before the call and assign to its elements, or work on a local copy");
    }
}
