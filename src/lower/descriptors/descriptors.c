#include "lower/descriptors/descriptors.h"

#include "analysis/state.h"
#include "ir/runtime.h"
#include "lower/descriptors/lowerer.h"

static Expr *new_block(Builder *at, Allocation allocation, const Type *element, Expr *count)
{
    /* A block of no elements must still be one. */
    Expr *bytes = expr_binary(OP_MUL, expr_convert(&type_size, count), expr_sizeof(element));
    if (count->kind != EXPR_INTEGER || count->integer == 0)
        bytes = expr_plus(bytes, 1);
    Expr *size = emit_snapshot(at, "bytes", bytes);
    const char *routine = !allocation.is_in_workspace ? "malloc"
                          : allocation.is_zeroed      ? "adjoin_alloc_zeroed"
                                                      : "adjoin_alloc";
    Var *block = emit_runtime_let(at, "block", type_pointer(element), routine, expr_copy(size), NULL, NULL);
    if (allocation.is_in_workspace)
        return expr_var(block);
    Builder failing = inside(emit_if(at, expr_not(expr_var(block))));
    emit_failure(&failing, "out of memory");
    if (allocation.is_zeroed)
        emit_call(at, NULL, runtime_function("memset"), expr_var(block), expr_zero(&type_int), size, NULL);
    return expr_var(block);
}

static void lower_allocate(Lowerer *lowerer, Builder *at, const Stmt *call, Allocation allocation)
{
    int first = allocation.kind == ALLOCATION_ALLOCATE;
    const Expr *place = first ? expr_dereference(call_argument(call, 0)) : call->target;
    const Type *dynamic = call_argument(call, first)->measured;
    Descriptor array = {.type = dynamic->record ? type_number(lowerer, dynamic) : NULL};
    Expr *count = expr_integer(&type_offset, 1);
    for (int d = 0; first + 2 * d + 2 < list_length(call->arguments); d++) {
        Expr *lower = c_index(lowerer, call_argument(call, first + 2 * d + 1));
        Expr *upper = c_index(lowerer, call_argument(call, first + 2 * d + 2));
        Expr *extent = expr_plus(expr_binary(OP_SUB, upper, expr_copy(lower)), 1);
        set_dimension(&array, d, lower, emit_snapshot(at, "extent", extent));
        count = expr_binary(OP_MUL, count, expr_copy(array.extent[d]));
    }
    array.base = new_block(at, allocation, type_unqualified(c_type(lowerer, dynamic)), count);
    if (place)
        emit_assign(at, c_expr(lowerer, place), c_pointer(lowerer, &array, place->type));
}

static void emit_emptying(Lowerer *lowerer, Builder *at, const Expr *owner)
{
    Expr *place = c_expr(lowerer, owner);
    emit_assign(at, place, expr_zero(place->type));
}

static void lower_allocation(Lowerer *lowerer, Builder *at, const Stmt *call, Allocation allocation)
{
    if (allocation.kind == ALLOCATION_NEW || allocation.kind == ALLOCATION_ALLOCATE) {
        lower_allocate(lowerer, at, call, allocation);
        return;
    }
    const Expr *block = allocation.kind == ALLOCATION_DELETE ? call_argument(call, 0)
                                                             : expr_dereference(call_argument(call, 0));
    Descriptor array = describe(lowerer, block);
    if (allocation.kind == ALLOCATION_MOVE) {
        const Expr *to = expr_dereference(call_argument(call, 1));
        emit_assign(at, c_expr(lowerer, to), c_pointer(lowerer, &array, to->type));
    } else {
        emit_call(at, NULL, runtime_function(allocation.is_deferred ? "adjoin_free_later" : "free"),
                  array.base, NULL);
    }
    if (allocation.kind != ALLOCATION_DELETE)
        emit_emptying(lowerer, at, block);
}

/* The places of a descriptor's numbers. */
static List *words_of(const Expr *structure)
{
    List *words = list_new();
    FOR_EACH (Field, field, structure->type->record->fields) {
        Expr *member = expr_field(expr_copy(structure), field);
        for (long i = 0; field->type->kind == TYPE_ARRAY && i < field->type->length; i++)
            list_add(words, expr_element(expr_copy(member), expr_integer(&type_int, i)));
        if (field->type->kind != TYPE_ARRAY)
            list_add(words, member);
    }
    return words;
}

static void lower_push(Lowerer *lowerer, Builder *at, const Stmt *call)
{
    Expr *value = c_expr(lowerer, call_argument(call, 0));
    const List *words = words_of(expr_is_place(value) ? value : expr_var(emit_let(at, "saved", value)));
    FOR_EACH (Expr, word, words)
        emit_push(at, word);
}

static void lower_pop(Lowerer *lowerer, Builder *at, const Stmt *call)
{
    Expr *place = call->target ? c_expr(lowerer, call->target)
                               : expr_var(var_new("unused", c_type(lowerer, stmt_callee(call)->result)));
    if (!call->target)
        emit_declare(at, place->var);
    const List *words = words_of(place);
    FOR_EACH_REVERSED (Expr, word, words)
        emit_assign(at, word, expr_var(emit_pop(at, "word", word->type)));
}

/* STOP is the one statement of verbatim text that numerical code can hardly do without. */
static void lower_verbatim(Lowerer *lowerer, Builder *at, const Function *callee)
{
    if (!callee->is_noreturn)
        refuse_in_c(lowerer, "input, output, work on characters, or a use of a module without source");
    else if (g_ascii_strcasecmp(callee->verbatim->text, "stop"))
        emit_failure(at, callee->verbatim->text);
    else
        emit_call(at, NULL,
                  NEW(Function, "exit", &type_void,
                      list_of(NEW(Var, "status", &type_int, .kind = VAR_PARAMETER)), .is_library = true,
                      .is_noreturn = true),
                  expr_zero(&type_int), NULL);
}

static void lower_in_place(Lowerer *lowerer, Stmt *stmt)
{
    if (stmt->var)
        c_variable(lowerer, stmt->var);
    bool is_test = stmt->kind == STMT_IF || stmt->kind == STMT_LOOP;
    stmt->target = stmt->target ? c_expr(lowerer, stmt->target) : NULL;
    stmt->value = stmt->value ? (is_test ? c_condition : c_expr)(lowerer, stmt->value) : NULL;
    stmt->limit = stmt->limit ? c_expr(lowerer, stmt->limit) : NULL;
    FOR_EACH (Expr, given, stmt->arguments)
        stmt->arguments->pdata[given_index] = c_expr(lowerer, given);
    /* An array of variable length may not be empty. */
    if (stmt->kind == STMT_DECLARE && stmt->value)
        stmt->value = expr_select(expr_binary(OP_GT, expr_copy(stmt->value), expr_zero(&type_int)),
                                  stmt->value, expr_integer(stmt->value->type, 1));
}

static void lower_signature(Lowerer *lowerer, Function *function)
{
    if (function->verbatim || !map_add(lowerer->done, function))
        return;
    function->result = c_type(lowerer, function->result);
    FOR_EACH (Var, parameter, function->parameters)
        c_variable(lowerer, parameter);
}

static bool lower_statement(Builder *at, Stmt *stmt, void *context)
{
    Lowerer *lowerer = context;
    lowerer->span = at->span = stmt->span;
    const Function *callee = stmt_callee(stmt);
    Allocation allocation = stmt_allocation(stmt);
    if (callee && callee->verbatim)
        lower_verbatim(lowerer, at, callee);
    else if (allocation.kind != ALLOCATION_NONE)
        lower_allocation(lowerer, at, stmt, allocation);
    else if (stmt_calls(stmt, "adjoin_push_described"))
        lower_push(lowerer, at, stmt);
    else if (stmt_calls(stmt, "adjoin_pop_described"))
        lower_pop(lowerer, at, stmt);
    else {
        lower_in_place(lowerer, stmt);
        return false;
    }
    return true;
}

static bool is_from_c(const SourceFile *file)
{
    return file && file->form == SOURCE_C;
}

bool lower_for_c(const List *units, const Program *program, Diagnostics *diags)
{
    Lowerer lowerer = {diags, {0}, list_new(), list_new(), map_new(), program->records, list_new()};
    List *defined = list_new();
    List *globals = list_new();
    FOR_EACH (Unit, unit, units) {
        FOR_EACH (Function, function, unit->functions)
            if (function->body && map_add(lowerer.done, function))
                list_add(defined, function);
        list_add_all(globals, unit->globals);
    }
    lowerer.done = map_new();
    Mentions mentioned = mentions_from(defined, globals, NULL);
    pass_by_reference(mentioned.functions, defined);
    FOR_EACH (Function, function, defined)
        block_rewrite(function->body, lower_statement, &lowerer);
    FOR_EACH (Function, function, mentioned.functions) {
        lowerer.span = function->span;
        if (!is_from_c(function->file))
            lower_signature(&lowerer, function);
    }
    FOR_EACH (Var, global, globals) {
        lowerer.span = global->span;
        c_variable(&lowerer, global);
    }
    return diags->errors == 0;
}
