/* Which stores may change which loads, judged within one function and before any pointer is analysed.
 *
 * It goes by the language's rules: a store changes only scalars of its own kind, unless it is of bytes; two
 * different members never overlap; and no argument leads to the callee's own variables. When unsure, it
 * answers that they overlap.
 */
#include "analysis/library.h"
#include "front/c/dissolve/dissolver.h"
#include "ir/openmp.h"

/* An integer's bit is its size in bytes. */
enum { KIND_FLOATING = 1 << 5, KIND_POINTER = 1 << 6, KIND_ANY = (1 << 7) - 1 };
enum { LONGEST_SUMMARY = 48 };

static bool gives_block(const Usage *usage, const Stmt *stmt)
{
    const Expr *source = expr_uncast(stmt->value);
    if (stmt->kind == STMT_CALL)
        return stmt_call_kind(stmt) == CALL_ALLOCATE || stmt_call_kind(stmt) == CALL_ALLOCATE_ZEROED;
    return source->kind == EXPR_VAR && map_has(usage->blocks, source->var);
}

Usage usage_in(const Function *function, Map *summaries)
{
    Usage usage = {
        addressed_variables(function->body), map_new(), map_new(), map_new(), map_new(), summaries};
    FOR_EACH_STMT (stmt, function->body) {
        stmt_walk_reads(stmt, count_mention, usage.reads);
        if (stmt_assigned(stmt))
            map_count(usage.assignments, stmt_assigned(stmt), 1);
        FOR_EACH_OF (Var, var, has_directive(stmt, DIRECTIVE_REGION) ? assigned_variables(stmt) : NULL)
            map_add(usage.shared, var);
    }
    FOR_EACH_STMT (stmt, function->body) {
        const Var *var = stmt_assigned(stmt);
        if (var && var->kind == VAR_LOCAL && type_is_pointer(var->type) && is_register(&usage, var) &&
            map_count(usage.assignments, var, 0) == 1 && gives_block(&usage, stmt))
            map_add(usage.blocks, var);
    }
    return usage;
}

bool is_register(const Usage *usage, const Var *var)
{
    return var->kind != VAR_GLOBAL && type_is_scalar(var->type) &&
           !(var->type->qualifiers & QUALIFIER_VOLATILE) && !map_has(usage->addressed, var) &&
           !map_has(usage->shared, var);
}

bool is_incoming(const Usage *usage, const Var *var)
{
    return var && var->kind == VAR_PARAMETER && is_register(usage, var) && !map_has(usage->assignments, var);
}

bool is_generated(const Var *var)
{
    return var->kind == VAR_LOCAL && !var->span.line;
}

bool is_dead_end(const Block *block)
{
    const Stmt *last = list_last(block);
    return last && stmt_callee(last) && stmt_callee(last)->is_noreturn &&
           !stmt_is_cut_short(&(Stmt){.kind = STMT_BLOCK, .body = (Block *)block});
}

static unsigned kinds_of(const Type *type, bool is_member)
{
    if (type->kind == TYPE_ARRAY)
        return kinds_of(type->element, false);
    if (type_is_floating(type))
        return KIND_FLOATING;
    if (type_is_pointer(type))
        return KIND_POINTER;
    if (type_is_integral(type))
        return type->bytes > 1 || is_member || type->kind == TYPE_BOOL ? (unsigned)type->bytes : KIND_ANY;
    if (type->kind != TYPE_RECORD || type->record->is_union || type->record->may_alias)
        return KIND_ANY;
    unsigned kinds = 0;
    FOR_EACH (Field, field, type->record->fields)
        kinds |= kinds_of(field->type, true);
    return kinds;
}

static void reach_through(const Usage *usage, const Expr *pointer, Access *access);

static void reach_place(const Usage *usage, const Expr *place, Access *access)
{
    if (place->kind == EXPR_VAR) {
        access->root = place->var;
        access->is_indirect = false;
        return;
    }
    const Expr *outer = place->operands[0];
    if (place->kind == EXPR_FIELD) {
        access->offset += place->field->offset;
        if (place->field->bits)
            access->bytes = 0;
        if (place->field->owner->is_union || place->field->owner->may_alias) {
            access->kinds = KIND_ANY;
            access->field = NULL;
        }
    } else if (place->operands[1]->kind == EXPR_INTEGER && ABS(place->operands[1]->integer) < G_MAXINT16) {
        access->offset += (long)place->operands[1]->integer * type_bytes(place->type);
    } else {
        access->bytes = 0;
    }
    (type_is_pointer(outer->type) ? reach_through : reach_place)(usage, outer, access);
}

static void reach_through(const Usage *usage, const Expr *pointer, Access *access)
{
    pointer = expr_uncast(pointer);
    access->is_indirect = true;
    access->root = pointer->kind == EXPR_VAR && is_register(usage, pointer->var) ? pointer->var : NULL;
    if (pointer->kind == EXPR_ADDRESS)
        reach_place(usage, pointer->operands[0], access);
}

Access access_of(const Usage *usage, const Expr *place)
{
    Access access = {.bytes = type_bytes(place->type),
                     .field = place->kind == EXPR_FIELD && type_is_scalar(place->type) ? place->field : NULL,
                     .kinds = kinds_of(place->type, place->kind != EXPR_ELEMENT)};
    Expr **pointer = place_pointer(place);
    if (pointer && expr_uncast(*pointer) != *pointer &&
        expr_uncast(*pointer)->type->element->kind != TYPE_VOID) {
        access.kinds = KIND_ANY;
        access.field = NULL;
    }
    reach_place(usage, place, &access);
    return access;
}

/* A base class may have a record of its own, without the padding at its end. */
static bool are_different_members(const Field *a, const Field *b)
{
    return a && b && (a->offset != b->offset || g_strcmp0(a->name, b->name) != 0);
}

static bool may_lead_to(const Usage *usage, const Access *indirect, const Var *var)
{
    if (map_has(usage->blocks, indirect->root))
        return false;
    return var->kind == VAR_GLOBAL || (map_has(usage->addressed, var) && !is_incoming(usage, indirect->root));
}

static bool is_exclusive(const Var *parameter)
{
    return parameter->is_fresh || parameter->type->qualifiers & QUALIFIER_RESTRICT;
}

static bool is_apart_from_argument(const Usage *usage, const Var *pointer, const Var *parameter)
{
    return is_incoming(usage, parameter) &&
           (map_has(usage->blocks, pointer) || (is_incoming(usage, pointer) && is_exclusive(pointer)));
}

bool accesses_overlap(const Usage *usage, const Access *a, const Access *b)
{
    if (a->is_fence || b->is_fence)
        return true;
    if (!(a->kinds & b->kinds) || are_different_members(a->field, b->field))
        return false;
    if (a->root && a->root == b->root && a->is_indirect == b->is_indirect)
        return !a->bytes || !b->bytes ||
               (a->offset < b->offset + b->bytes && b->offset < a->offset + a->bytes);
    if (a->is_indirect && b->is_indirect)
        return !is_apart_from_argument(usage, a->root, b->root) &&
               !is_apart_from_argument(usage, b->root, a->root);
    return a->is_indirect ? may_lead_to(usage, a, b->root) : b->is_indirect && may_lead_to(usage, b, a->root);
}

static void add_write(List *writes, Access access)
{
    list_add(writes, scratch_copy(&access, sizeof access));
}

static void add_callee_writes(const Usage *usage, const Stmt *call, const List *summary, List *writes)
{
    FOR_EACH (const Access, write, summary) {
        Access here = *write;
        int position = write->is_indirect ? list_index(stmt_callee(call)->parameters, write->root) : -1;
        if (position >= 0)
            reach_through(usage, call_argument(call, position), &here);
        else if (write->is_indirect)
            here.root = NULL;
        add_write(writes, here);
    }
}

static void add_call_writes(const Usage *usage, const Stmt *call, List *writes)
{
    const Function *callee = stmt_callee(call);
    CallKind kind = stmt_call_kind(call);
    if (callee && map_has(usage->summaries, callee)) {
        add_callee_writes(usage, call, map_get(usage->summaries, callee), writes);
    } else if (kind == CALL_FREE) {
        add_write(writes, (Access){.is_indirect = true, .is_release = true});
    } else if (kind == CALL_COPY || kind == CALL_MOVE || kind == CALL_FILL) {
        const Expr *target = expr_uncast(call_argument(call, 0));
        bool is_of_numbers = type_is_pointer(target->type) && type_is_floating(target->type->element);
        Access access = {.kinds = is_of_numbers ? KIND_FLOATING : KIND_ANY};
        reach_through(usage, target, &access);
        add_write(writes, access);
    } else if (kind != CALL_ALLOCATE && kind != CALL_ALLOCATE_ZEROED && kind != CALL_OPERATION &&
               kind != CALL_INSPECT && !(callee && callee->is_stateless)) {
        add_write(writes, (Access){.is_indirect = true, .kinds = KIND_ANY});
    }
}

void add_writes(const Usage *usage, const Stmt *stmt, List *writes)
{
    if (stmt->kind == STMT_CALL)
        add_call_writes(usage, stmt, writes);
    if (stmt->target && !(stmt_assigned(stmt) && is_register(usage, stmt_assigned(stmt))))
        add_write(writes, access_of(usage, stmt->target));
    if (stmt->directive)
        add_write(writes, (Access){.is_indirect = true, .is_fence = true});
    for (int part = 0; stmt->body && part < 2; part++) {
        const Block *block = part ? stmt->other : stmt->body;
        FOR_EACH_OF (Stmt, inner, stmt->kind == STMT_IF && is_dead_end(block) ? NULL : block)
            add_writes(usage, inner, writes);
    }
}

static bool is_listed(const List *summary, const Access *write)
{
    FOR_EACH (const Access, listed, summary)
        if (listed->root == write->root && listed->is_indirect == write->is_indirect &&
            listed->offset == write->offset && listed->bytes == write->bytes &&
            listed->field == write->field && listed->kinds == write->kinds &&
            listed->is_release == write->is_release && listed->is_fence == write->is_fence)
            return true;
    return false;
}

List *summarise_writes(const Function *function, Map *summaries)
{
    Usage usage = usage_in(function, summaries);
    List *writes = list_new();
    List *summary = list_new();
    add_writes(&usage, &(Stmt){.kind = STMT_BLOCK, .body = function->body}, writes);
    FOR_EACH (Access, write, writes) {
        if (write->is_indirect ? map_has(usage.blocks, write->root) : write->root->kind != VAR_GLOBAL)
            continue;
        if (list_length(summary) >= LONGEST_SUMMARY)
            *write = (Access){.is_indirect = true,
                              .kinds = write->kinds,
                              .is_release = write->is_release,
                              .is_fence = write->is_fence};
        if (write->is_indirect && !is_incoming(&usage, write->root))
            write->root = NULL;
        if (!write->root || !write->bytes)
            write->offset = write->bytes = 0;
        if (!is_listed(summary, write))
            list_add(summary, arena_copy(write, sizeof *write));
    }
    return list_lasting(summary);
}

bool sets_pointers(const List *summary)
{
    FOR_EACH (const Access, write, summary)
        if (write->is_indirect && write->root && write->kinds & KIND_POINTER)
            return true;
    return false;
}
