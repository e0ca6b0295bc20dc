/* Has a program in C call the harnesses, and tell the runtime the size of each array that it might pass. */
#include "analysis/state.h"
#include "context/context.h"
#include "ir/runtime.h"
#include "ir/source.h"

static Function *main_in_c(const Program *program)
{
    FOR_EACH (Function, function, program->functions)
        if (g_str_equal(function->name, "main") && !function->interface &&
            (function->body || function->unreadable))
            return function;
    return NULL;
}

bool has_main_program(const Program *program)
{
    FOR_EACH (SourceFile, file, program->files)
        FOR_EACH (Passage, passage, file->passages)
            if (passage->kind == PASSAGE_PROGRAM)
                return true;
    return main_in_c(program);
}

static bool is_active_matter(const Type *type)
{
    return type_is_floating(type) || type_is_data_pointer(type);
}

static void emit_note(Builder *at, Expr *start, Expr *bytes, const Type *element)
{
    emit_call(at, NULL, runtime_function("adjoin_note_extent"), start, bytes,
              element ? expr_sizeof(type_innermost(element)) : expr_zero(&type_size), NULL);
}

/* An address within an array stands for the rest of that array. */
static void note_address(Builder *at, const Expr *value)
{
    value = value && type_is_pointer(value->type) ? expr_uncast(value) : NULL;
    const Expr *place = value && value->kind == EXPR_ADDRESS ? value->operands[0] : NULL;
    while (place && place->kind == EXPR_ELEMENT && place->operands[0]->type->kind == TYPE_ARRAY)
        place = place->operands[0];
    if (place && place->kind != EXPR_ELEMENT && type_bytes(place->type) > 0 &&
        type_contains(place->type, is_active_matter))
        emit_note(at, expr_address(expr_copy(place)), expr_sizeof(place->type), place->type);
}

static Expr *bytes_allocated(const Stmt *stmt)
{
    if (stmt_calls(stmt, "calloc"))
        return expr_binary(OP_MUL, copy_of_argument(stmt, 0), copy_of_argument(stmt, 1));
    return stmt_calls(stmt, "malloc")                                         ? copy_of_argument(stmt, 0)
           : stmt_calls(stmt, "realloc") || stmt_calls(stmt, "aligned_alloc") ? copy_of_argument(stmt, 1)
                                                                              : NULL;
}

static bool note_extents(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    note_address(at, stmt->kind == STMT_ASSIGN || stmt->kind == STMT_RETURN ? stmt->value : NULL);
    FOR_EACH (Expr, argument, stmt_callee(stmt) && stmt_callee(stmt)->is_library ? NULL : stmt->arguments)
        note_address(at, argument);
    list_add(at->block, stmt);
    Expr *bytes = stmt->target ? bytes_allocated(stmt) : NULL;
    if (bytes)
        emit_note(at, expr_copy(stmt->target), bytes, NULL);
    const Type *array = stmt->kind == STMT_DECLARE && stmt->value ? stmt->var->type : NULL;
    if (array && type_contains(array->element, is_active_matter))
        emit_note(at, expr_address(expr_element(expr_var(stmt->var), expr_zero(&type_int))),
                  expr_binary(OP_MUL, expr_convert(&type_size, expr_copy(stmt->value)),
                              expr_sizeof(array->element)),
                  array);
    return true;
}

typedef struct {
    const List *harnesses;
    bool has_changed;
} Redirection;

static void redirect(Expr **slot, void *context)
{
    Redirection *redirection = context;
    FOR_EACH (Function, harness, (*slot)->kind == EXPR_FUNCTION ? redirection->harnesses : NULL)
        if ((*slot)->function == harness->origin) {
            *slot = expr_function(harness);
            redirection->has_changed = true;
        }
}

static bool asks_for_extents(const List *harnesses)
{
    FOR_EACH (Function, harness, harnesses)
        FOR_EACH_STMT (stmt, harness->body)
            if (stmt_calls(stmt, "adjoin_elements_from"))
                return true;
    return false;
}

List *call_harnesses(const Program *program, const List *harnesses)
{
    Function *entry = main_in_c(program);
    List *files = list_new(), *heads = list_new();
    if (!entry)
        return files;
    list_add(files, entry->file);
    FOR_EACH (Function, harness, harnesses) {
        list_add(heads, harness->origin);
        list_add_once(files, harness->file);
    }
    Map *inside_heads = mentions_from(heads, NULL, NULL).seen;
    const List *outside = mentions_from(list_of(entry), NULL, heads).functions;
    bool notes = asks_for_extents(harnesses);
    FOR_EACH (Function, function, outside) {
        if (!function->body || list_has(heads, function))
            continue;
        if (notes)
            block_rewrite(function->body, note_extents, NULL);
        Redirection redirection = {harnesses};
        if (!map_has(inside_heads, function))
            block_walk(function->body, redirect, &redirection);
        if (redirection.has_changed)
            list_add_once(files, function->file);
    }
    return files;
}
