#include "diff/provision.h"

#include "analysis/state.h"
#include "diff/cursor.h"
#include "ir/arrays.h"
#include "ir/runtime.h"

typedef struct {
    const Signature *signature;
    const Analysis *analysis;
    Shadows *shadows;
    Map *pointed; /* made on first use: see is_only_allocated */
} Provision;

static bool is_given_to(const Provision *provision, CallKind kind, const Cell *pointer)
{
    FOR_EACH (Function, function, provision->analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(provision->analysis, function)->statements)
            FOR_EACH_CELL (block, stmt_call_kind(stmt) != kind ? NULL
                                  : kind == CALL_FREE          ? stmt->facts->block
                                                               : stmt->facts->old_block)
                if (cells_have(pointer->targets, block))
                    return true;
    return false;
}

/* Code without derivatives may have set a global pointer. Its shadow is then the caller's to set if it leads
 * to a listed variable, and otherwise the runtime's. */
static void settle_global_pointer(const Provision *provision, Builder *at, const Terminal *terminal)
{
    const Cell *cell = terminal->cell;
    bool is_listed = terminal->is_independent || terminal->is_dependent;
    bool is_freed = is_given_to(provision, CALL_FREE, cell);
    if (!has_known_extent(cell) || (is_freed && cell->is_written) ||
        is_set_before_use(provision->signature->head->origin, terminal->port->var))
        return;
    Cursor cursor = {provision->shadows, *at};
    cursor_reach(&cursor, cell->parent);
    if (is_listed && !cell->is_written) {
        Builder missing =
            inside(emit_if(&cursor.at, expr_binary(OP_AND, cursor.primal, expr_not(cursor.shadow))));
        emit_failure(
            &missing,
            arena_format("set the global '%s%s' to an array as large as that of '%s%s' before this call",
                         shadow_name(provision->shadows, terminal->port->name), terminal->path,
                         terminal->port->name, terminal->path));
        return;
    }
    const char *provider = is_given_to(provision, CALL_REALLOCATE, cell) ? "adjoin_fit" : "adjoin_mirror";
    Var *shadow =
        emit_runtime_let(&cursor.at, shadow_name(provision->shadows, "workspace"), cursor.shadow->type,
                         provider, cursor.primal, expr_copy(cursor.shadow), NULL);
    shadow->is_linear = true;
    cursor.shadow->cells = cells_of(terminal->cell);
    emit_assign(&cursor.at, cursor.shadow, expr_var(shadow));
}

static bool is_global_to_unknown(const Terminal *terminal)
{
    const Var *var = terminal->port->var;
    bool leads_to_variables = true;
    FOR_EACH_CELL (target, terminal->cell->targets)
        leads_to_variables &= target->object->kind == OBJECT_VARIABLE;
    return var && var->kind == VAR_GLOBAL && terminal->cell->object->var == var && !leads_to_variables;
}

Expr *bounds_differ(const Expr *a, const Expr *b)
{
    Expr *differs = NULL;
    for (int i = 0; i < 2 * a->type->rank; i++) {
        Op bound = i % 2 ? OP_UPPER : OP_LOWER;
        Expr *test = expr_binary(OP_NE, expr_bound(bound, expr_copy(a), i / 2),
                                 expr_bound(bound, expr_copy(b), i / 2));
        differs = differs ? expr_binary(OP_OR, differs, test) : test;
        differs->is_eager = true;
    }
    return differs ? differs : expr_zero(&type_int);
}

void emit_allocate_like(Builder *at, const Expr *place, const Type *type, const Expr *model)
{
    List *bounds = list_new();
    for (int i = 0; i < 2 * model->type->rank; i++)
        list_add(bounds, expr_bound(i % 2 ? OP_UPPER : OP_LOWER, expr_copy(model), i / 2));
    Stmt *call = emit_allocate(at, expr_copy(place), type, bounds);
    set_allocation(call, (Allocation){stmt_allocation(call).kind, .is_zeroed = true});
    if (call->target)
        call->target->var->is_linear = true;
}

void emit_mismatch(Builder *at, Shadows *shadows, const Terminal *terminal, const char *when)
{
    const char *path = g_strdelimit(arena_format("%s", terminal->path), ".", '%');
    emit_failure(at, arena_format("%s '%s%s' before this call, with the bounds that '%s%s' has %s",
                                  cell_is_owner(terminal->cell) ? "allocate" : "associate",
                                  shadow_name(shadows, terminal->port->name), path, terminal->port->name,
                                  path, when));
}

static const void *holder_key(const Expr *place)
{
    return place->kind == EXPR_FIELD ? (const void *)place->field
           : place->kind == EXPR_VAR ? place->var
                                     : NULL;
}

static void note_addressed_pointer(Expr **slot, void *pointed)
{
    if ((*slot)->kind == EXPR_ADDRESS && type_is_pointer((*slot)->operands[0]->type))
        map_add(pointed, holder_key((*slot)->operands[0]));
}

static void note_pointed(Map *pointed, const Function *function)
{
    const Stmt *previous = NULL;
    FOR_EACH_STMT (stmt, function->body) {
        bool is_fresh = previous && stmt_allocation(previous).kind == ALLOCATION_NEW && stmt->value &&
                        expr_equal(previous->target, expr_uncast(stmt->value));
        if (stmt->kind == STMT_ASSIGN && type_is_pointer(stmt->target->type) && !is_fresh &&
            !expr_is_number(stmt->value, 0))
            map_add(pointed, holder_key(stmt->target));
        stmt_walk(stmt, note_addressed_pointer, pointed);
        previous = stmt;
    }
}

/* Whether the program gives a pointer only blocks of its own, so that a new shadow can't miss an alias. */
static bool is_only_allocated(Provision *provision, const Cell *pointer)
{
    if (!provision->pointed) {
        provision->pointed = map_new();
        FOR_EACH (Function, function, provision->analysis->program->functions)
            note_pointed(provision->pointed, function);
    }
    const Object *object = pointer->object;
    const void *key = pointer->parent->field            ? (const void *)pointer->parent->field
                      : object->kind == OBJECT_VARIABLE ? object->var
                                                        : NULL;
    return key && !map_has(provision->pointed, key);
}

static void emit_new_shadow(Cursor cursor)
{
    const Type *declared = cursor.primal->type->element;
    if (type_is_owner(cursor.shadow->type))
        emit_deallocate(&cursor.at, expr_copy(cursor.shadow));
    List *extensions = list_copy(cursor.primal->type->is_polymorphic ? declared->record->extensions : NULL);
    FOR_EACH (Record, extension, extensions) {
        list_add_all(extensions, extension->extensions);
        if (extension->is_abstract)
            continue;
        Stmt *test =
            emit_if(&cursor.at, expr_type_test(OP_IS_TYPE, expr_copy(cursor.primal), type_record(extension)));
        emit_allocate_like(&(Builder){test->body, test->span}, cursor.shadow,
                           shadow_type(cursor.shadows, type_record(extension)), cursor.primal);
        cursor.at.block = test->other;
    }
    if (declared->record && declared->record->is_abstract)
        emit_failure(&cursor.at,
                     "an object has a type that adjoin was not given; add the file that defines it");
    else
        emit_allocate_like(&cursor.at, cursor.shadow, shadow_type(cursor.shadows, declared), cursor.primal);
}

/* The caller must give the shadow of what it lists as a seed. Any other is made here, where that is safe. */
static void settle_typed_pointer(Provision *provision, Builder *at, const Terminal *terminal)
{
    const Cell *cell = terminal->cell;
    bool is_own = cell_is_owner(cell) || is_only_allocated(provision, cell);
    /* What the head points somewhere itself may be undefined until then. */
    if (!cell_is_owner(cell) && cell->is_written && !(is_own && cell->object->var->kind == VAR_GLOBAL))
        return;
    Cursor cursor = {provision->shadows, *at};
    cursor_reach(&cursor, cell->parent);
    Stmt *is_set = emit_if(&cursor.at, expr_copy(cursor.primal));
    if (cell_is_owner(cell) && cell->is_written)
        emit_deallocate(&(Builder){is_set->other, at->span}, expr_copy(cursor.shadow));
    Expr *is_unfit = expr_not(expr_copy(cursor.shadow));
    if (cursor.primal->type->rank)
        is_unfit = expr_binary(OP_OR, is_unfit, bounds_differ(cursor.primal, cursor.shadow));
    cursor.at = inside(emit_if(&(Builder){is_set->body, at->span}, is_unfit));
    if (!is_own || (terminal->port->is_named && is_seed(provision->signature, terminal)) ||
        type_is_const(cursor.shadow->type))
        emit_mismatch(&cursor.at, provision->shadows, terminal, "then");
    else
        emit_new_shadow(cursor);
}

static bool is_typed_pointer(const Cell *cell)
{
    const Type *type = cell->parent->type;
    return type && type_is_pointer(type) &&
           (type_is_described(type) || type->is_single || type_is_owner(type));
}

void provide_shadows(const Signature *signature, const Analysis *analysis, Shadows *shadows,
                     const List *terminals, const Boundary *boundary)
{
    Provision provision = {signature, analysis, shadows};
    Builder at = {boundary->opening, signature->head->span};
    FOR_EACH (Terminal, terminal, terminals) {
        const Cell *cell = terminal->cell;
        if (cell->holds != HOLDS_POINTER || !cell->has_shadow || cell->object->var != terminal->port->var)
            continue;
        if (needs_handover(signature, terminal) && can_hand_over(terminal))
            emit_handover(signature, shadows, terminal, boundary);
        else if (is_typed_pointer(cell) && has_known_extent(cell))
            settle_typed_pointer(&provision, &at, terminal);
        else if (!is_typed_pointer(cell) && is_global_to_unknown(terminal))
            settle_global_pointer(&provision, &at, terminal);
    }
}
