/* Finds what each directive is about, and gives a call or region that is to be checkpointed the form of a
 * loop with one trip. */
#include "prepare/hints.h"

#include "diff/lookup.h"
#include "ir/hints.h"
#include "ir/leaves.h"

static bool is_after(const Stmt *stmt, Span span)
{
    return stmt->kind != STMT_DECLARE && stmt->span.line > span.line &&
           g_strcmp0(stmt->span.file, span.file) == 0;
}

/* The first line of code after a directive: a routine's header, or a statement in one. */
static Span line_after(const SourceFile *file, Span directive, Function **function)
{
    Span next = {NULL, G_MAXINT};
    FOR_EACH (Function, candidate, file->functions) {
        List *statements = block_flatten(candidate->body);
        list_add(statements, NEW(Stmt, STMT_BLOCK, .span = candidate->span));
        FOR_EACH (Stmt, stmt, statements)
            if (is_after(stmt, directive) && stmt->span.line < next.line) {
                next = stmt->span;
                *function = candidate;
            }
    }
    return next;
}

static bool starts_on(const Stmt *stmt, Span span)
{
    return stmt->span.line == span.line && g_strcmp0(stmt->span.file, span.file) == 0;
}

/* A test may leave its loop's first trip out, but a fixed point's adjoint needs one. */
static bool force_first_trip(Builder *at, Stmt *loop, void *line)
{
    if (loop->kind != STMT_LOOP || !loop->value || !starts_on(loop, *(const Span *)line))
        return false;
    Var *is_first = emit_let(at, "is_first", expr_integer(&type_int, 1));
    Builder opening = {list_new(), loop->span};
    emit_assign(&opening, expr_var(is_first), expr_zero(&type_int));
    list_add_all(opening.block, loop->body);
    loop->body = opening.block;
    loop->value = expr_binary(OP_OR, expr_var(is_first), loop->value);
    return false;
}

static void note_misplaced(const Hint *hint, const char *subject, Diagnostics *diags)
{
    diag_note(diags, hint->span, "this directive is ignored: no %s follows it", subject);
    diag_help(diags, "put it on the line before one");
    diag_code(diags, "XX01", NULL);
}

static void place(const Program *program, const SourceFile *file, const Hint *hint, const Request *request,
                  Diagnostics *diags)
{
    Function *function = NULL;
    Span next = line_after(file, hint->span, &function);
    bool is_for_loop = hint->kind <= HINT_FIXED_POINT;
    bool is_found = function && !is_for_loop && function->span.line == next.line;
    FOR_EACH_STMT (stmt, function ? function->body : NULL)
        is_found |= starts_on(stmt, next) && (is_for_loop ? stmt_is_loop(stmt) : stmt->kind == STMT_CALL);
    if (!is_found) {
        note_misplaced(hint, is_for_loop ? "loop" : "call or routine", diags);
        return;
    }
    place_hint(program, hint, next);
    if (hint->kind == HINT_FIXED_POINT && !request->directions.stride)
        block_rewrite(function->body, force_first_trip, &next);
}

/* ---- Regions ---- */

static const Hint *end_of(const SourceFile *file, int start)
{
    const Hint *opening = list_at(file->hints, start);
    for (int i = start + 1, depth = 1; i < list_length(file->hints); i++) {
        const Hint *hint = list_at(file->hints, i);
        depth += (hint->kind == opening->kind) - (hint->kind == opening->kind + 1);
        if (depth == 0)
            return hint;
    }
    return NULL;
}

static bool is_between(const Stmt *stmt, const Hint *start, const Hint *end)
{
    return is_after(stmt, start->span) && stmt->span.line < end->span.line;
}

typedef bool Selector(const Stmt *stmt, const void *context);

/* Puts the statements from the first that is selected to the last in a loop, with their declarations before
 * it. */
static bool wrap_selected(Block *block, Selector *selects, const void *context, Span span)
{
    int first = -1, last = -1;
    FOR_EACH (Stmt, stmt, block)
        if (selects(stmt, context) && stmt->kind != STMT_RETURN) {
            first = first < 0 ? stmt_index : first;
            last = stmt_index;
        }
    Builder at = {list_new(), span};
    Block *body = list_new();
    FOR_EACH (Stmt, stmt, first < 0 ? NULL : block) {
        bool is_inside = stmt_index >= first && stmt_index <= last;
        /* An array's length may be computed within. */
        if (is_inside && stmt->kind == STMT_DECLARE && stmt->value)
            return false;
        list_add(is_inside && stmt->kind != STMT_DECLARE ? body : at.block, stmt);
        if (stmt_index == last) {
            Stmt *loop = emit_for(&at, "once", expr_zero(&type_int), expr_integer(&type_int, 1));
            loop->body = body;
            loop->is_time_loop = true;
        }
    }
    if (first >= 0)
        list_replace(block, at.block);
    return first >= 0;
}

static bool is_in_region(const Stmt *stmt, const void *hints)
{
    return is_between(stmt, ((const Hint *const *)hints)[0], ((const Hint *const *)hints)[1]);
}

static bool wrap_region(Block *block, const Hint *start, const Hint *end)
{
    if (wrap_selected(block, is_in_region, (const Hint *[]){start, end}, start->span))
        return true;
    FOR_EACH (Stmt, stmt, block)
        if (stmt->body && (wrap_region(stmt->body, start, end) || wrap_region(stmt->other, start, end)))
            return true;
    return false;
}

static bool wrap_call(Builder *at, Stmt *call, void *program)
{
    const Function *callee = stmt_callee(call);
    const Hint *hint = callee && callee->body ? hint_at(program, call->span) : NULL;
    hint = hint || !callee || !callee->body ? hint : hint_at(program, function_origin(callee)->span);
    if (!hint || hint->kind != HINT_CHECKPOINT)
        return false;
    place_hint(program, hint, call->span);
    Stmt *loop = emit_for(at, "once", expr_zero(&type_int), expr_integer(&type_int, 1));
    list_add(loop->body, call);
    loop->is_time_loop = true;
    return true;
}

void wrap_checkpoints(const Program *program, Function *function)
{
    FOR_EACH (Hint, hint, function->file ? function->file->hints : NULL) {
        const Hint *end = hint->kind == HINT_REGION_START ? end_of(function->file, hint_index) : NULL;
        if (end && wrap_region(function->body, hint, end))
            place_hint(program, hint, hint->span);
    }
    if (has_hints(program))
        block_rewrite(function->body, wrap_call, (void *)program);
}

/* ---- DO-NOT-DIFF ---- */

typedef struct {
    Program *program;
    Map *copies; /* routine to the one that leaves derivatives alone */
} Freezing;

static bool freeze(Builder *at, Stmt *stmt, void *freezing);

static Function *frozen_copy(Freezing *freezing, Function *callee)
{
    if (!map_has(freezing->copies, callee)) {
        Function *copy = copy_as_stand_in(callee);
        map_put(freezing->copies, callee, copy);
        block_rewrite(copy->body, freeze, freezing);
    }
    return map_get(freezing->copies, callee);
}

Function *frozen_routine(Program *program, Function *routine)
{
    return frozen_copy(&(Freezing){program, map_new()}, routine);
}

static Expr *blend(Expr *value, const Expr *target)
{
    return type_is_floating(target->type)
               ? expr_op(OP_BLEND, type_unqualified(value->type), value, expr_copy(target), NULL)
               : value;
}

static void emit_frozen_leaf(Builder *at, const Path *path, const Type *leaf, void *assignment)
{
    (void)leaf;
    Expr *target = path_apply(path, ((const Stmt *)assignment)->target);
    emit_assign(at, target, blend(path_apply(path, ((const Stmt *)assignment)->value), target));
}

static bool is_any(const Type *type)
{
    (void)type;
    return true;
}

static bool has_subscript(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT;
}

/* A structure is assigned a scalar at a time, so that each real can keep its own derivative. */
static bool can_be_blended(const Type *type)
{
    return type_contains(type, type_is_floating) && !type_has_union(type) &&
           !type_contains(type, type_is_owner);
}

static bool freeze(Builder *at, Stmt *stmt, void *freezing)
{
    if (stmt_callee(stmt) && stmt_callee(stmt)->body && !stmt_callee(stmt)->is_library)
        stmt->value = expr_function(frozen_copy(freezing, stmt_callee(stmt)));
    else if (stmt->kind == STMT_CALL)
        stmt->is_frozen = true;
    Expr *target = stmt->target;
    if (!target || !can_be_blended(target->type) || expr_is_op(stmt->value, OP_BLEND))
        return false;
    if (stmt->kind == STMT_ASSIGN && type_is_floating(target->type)) {
        stmt->value = blend(stmt->value, target);
        return false;
    }
    stmt->target = expr_var(emit_declare(at, var_new("result", type_unqualified(target->type)))->var);
    list_add(at->block, stmt);
    /* One member may be on the way to the others. */
    if (type_is_aggregate(target->type) && expr_any(target, has_subscript, NULL))
        target = expr_dereference(expr_var(emit_let(at, "whole", expr_address(target))));
    emit_leaves(at, target->type, is_any, emit_frozen_leaf,
                &(Stmt){STMT_ASSIGN, .target = target, .value = stmt->target});
    return true;
}

static bool freeze_in_region(Builder *at, Stmt *stmt, void *context)
{
    return is_between(stmt, ((void **)context)[1], ((void **)context)[2]) &&
           freeze(at, stmt, ((void **)context)[0]);
}

static void freeze_region(const Freezing *freezing, const SourceFile *file, const Hint *start,
                          const Hint *end)
{
    FOR_EACH (Function, function, file->functions) {
        bool is_in = false;
        FOR_EACH_STMT (stmt, function->stand_in ? NULL : function->body)
            is_in |= is_between(stmt, start, end);
        if (is_in)
            block_rewrite(function->body, freeze_in_region, (const void *[]){freezing, start, end});
        if (is_in)
            list_add_once(map_list(freezing->copies, freezing->program), function);
    }
}

static void name_routines(const Program *program, const List *names)
{
    FOR_EACH (Function, function, program->functions)
        FOR_EACH (const char, name, function->body ? names : NULL)
            if (is_routine_name(function, name))
                place_hint(program, NEW(Hint, HINT_NO_CHECKPOINT, function->span), function->span);
}

List *apply_hints(Program *program, const Request *request, Diagnostics *diags)
{
    Freezing freezing = {program, map_new()};
    FOR_EACH (SourceFile, file, program->files)
        FOR_EACH (Hint, hint, file->hints) {
            bool is_start = hint->kind == HINT_REGION_START || hint->kind == HINT_PASSIVE_START;
            const Hint *end = is_start ? end_of(file, hint_index) : NULL;
            if (is_start && !end) {
                (hint->kind == HINT_PASSIVE_START ? diag_error : diag_note)(
                    diags, hint->span, "this directive's region has no end");
                diag_help(diags, "close it with $AD %s",
                          hint->kind == HINT_PASSIVE_START ? "END-DO-NOT-DIFF" : "CHECKPOINT-END");
                diag_code(diags, "XX01", NULL);
            } else if (hint->kind == HINT_PASSIVE_START) {
                freeze_region(&freezing, file, hint, end);
            } else if (hint->kind <= HINT_NO_CHECKPOINT && request->mode == MODE_REVERSE) {
                place(program, file, hint, request, diags);
            }
        }
    name_routines(program, request->split_routines);
    return map_list(freezing.copies, program);
}

static bool thaw_call(Builder *at, Stmt *call, void *unused)
{
    (void)at;
    (void)unused;
    if (stmt_callee(call) && !stmt_callee(call)->origin && stmt_callee(call)->stands_for)
        call->value = expr_function(stmt_callee(call)->stands_for);
    return false;
}

void thaw_routines(const List *frozen)
{
    FOR_EACH (Function, function, frozen) {
        remove_blends(function->body);
        block_rewrite(function->body, thaw_call, NULL);
    }
}
