/* Spells out what C does with raw bytes and Fortran can't: zeroing, constant aggregates, pointers on the
 * tape, and workspace for types that have to be allocated. */
#include "ir/runtime.h"
#include "lower/fortran/subset/lowering.h"

static void emit_verbatim(Builder *at, const char *text, Expr *argument)
{
    Var *parameter = NEW(Var, "argument", argument->type, VAR_PARAMETER);
    emit_call(at, NULL,
              NEW(Function, "text", &type_void, list_of(parameter), .is_library = true,
                  .verbatim = NEW(Verbatim, text)),
              argument, NULL);
}

static bool is_number(const Type *type)
{
    return type_is_floating(type) || type_is_integral(type);
}

/* Whether raw memory can't hold it. */
static bool needs_allocating(const Type *type)
{
    return type->is_verbatim || is_holder(type);
}

static void emit_aggregate(Builder *at, Expr *place, Expr *value);

static void emit_zero(Builder *at, Expr *place)
{
    if (place->type->kind != TYPE_OPAQUE && !type_is_owner(place->type))
        emit_aggregate(at, place, expr_zero(place->type));
}

static void emit_array(Builder *at, Expr *place, const Expr *value)
{
    const Type *type = place->type;
    bool is_complete = value->count && value->count == type->length;
    if (!is_complete && is_number(type_innermost(type))) {
        emit_assign(at, expr_copy(place), expr_zero(type));
    } else if (!is_complete) {
        Expr *length = type->length == LENGTH_UNKNOWN ? expr_bound(OP_EXTENT, expr_copy(place), 0)
                                                      : expr_integer(&type_offset, type->length);
        Stmt *loop = emit_for(at, "i", expr_integer(&type_int, value->count), length);
        Builder body = inside(loop);
        emit_zero(&body, expr_element(expr_copy(place), expr_var(loop->var)));
    }
    for (int i = 0; i < value->count; i++)
        emit_aggregate(at, expr_element(expr_copy(place), expr_integer(&type_int, i)), value->operands[i]);
}

static void emit_aggregate(Builder *at, Expr *place, Expr *value)
{
    const Type *type = place->type;
    if (value->kind != EXPR_AGGREGATE || (type->kind == TYPE_OPAQUE && expr_spelling(value))) {
        emit_assign(at, place, value);
    } else if (type->kind == TYPE_ARRAY) {
        emit_array(at, place, value);
    } else if (type->kind == TYPE_RECORD && type->record->is_union) {
        emit_call(at, NULL, runtime_function("memset"), expr_address(expr_copy(place)), expr_zero(&type_int),
                  expr_sizeof(type), NULL);
        if (value->count)
            emit_aggregate(at, expr_field(place, value->field), value->operands[0]);
    } else if (type->kind == TYPE_RECORD) {
        FOR_EACH (const Field, field, type->record->fields)
            if (field_index < value->count)
                emit_aggregate(at, expr_field(expr_copy(place), field), value->operands[field_index]);
            else
                emit_zero(at, expr_field(expr_copy(place), field));
    }
}

/* Of all that a pointer to this dynamic type leads to. */
static void emit_zero_block(Builder *at, const Expr *pointer, const Type *type)
{
    int rank = pointer->type->rank;
    Expr *plain = expr_copy(pointer);
    if (pointer->type->is_polymorphic)
        plain = expr_var(emit_let(at, "fresh", expr_convert(type_described(type, rank, false), plain)));
    if (rank && is_number(type)) {
        emit_verbatim(at, type->kind == TYPE_BOOL ? "{0} = .FALSE." : "{0} = 0", plain);
        return;
    }
    Builder body = *at;
    List *subscripts = list_new();
    for (int i = rank - 1; i >= 0; i--) {
        Stmt *loop = emit_for(&body, "i", expr_bound(OP_LOWER, expr_copy(plain), i),
                              expr_plus(expr_bound(OP_UPPER, expr_copy(plain), i), 1));
        list_insert(subscripts, 0, expr_var(loop->var));
        body = inside(loop);
    }
    emit_zero(&body, rank ? expr_subscripted(plain, subscripts) : expr_dereference(plain));
}

static void emit_deferred_deletion(Builder *at, const Var *pointer)
{
    Stmt *call = emit(at, STMT_CALL);
    list_add(call->arguments, expr_var((Var *)pointer));
    set_allocation(call, (Allocation){ALLOCATION_DELETE, .is_deferred = true});
}

static void emit_workspace_block(Builder *at, const Stmt *call, Allocation allocation)
{
    const Expr *size = list_at(call->arguments, 0);
    Expr *bytes = expr_copy(size);
    List *lowers = list_new();
    List *extents = list_new();
    bool is_rebound = false;
    for (int i = 1; i < list_length(call->arguments); i += 2) {
        Expr *lower = list_at(call->arguments, i);
        Expr *span =
            expr_convert(&type_offset, simplified_sum(list_at(call->arguments, i + 1), -1, lower, 1));
        Expr *extent = simplified(expr_op(OP_IMAX, &type_offset, span, expr_zero(&type_offset), NULL));
        bytes = expr_binary(OP_MUL, bytes, expr_copy(extent));
        list_add(lowers, lower);
        list_add(extents, extent);
        is_rebound |= !expr_is_number(lower, 1);
    }
    Var *room =
        emit_runtime_let(at, "room", type_pointer(&type_void),
                         allocation.is_zeroed ? "adjoin_alloc_zeroed" : "adjoin_alloc", bytes, NULL, NULL);
    Expr *block = expr_convert(type_pointer(size->measured), expr_var(room));
    if (list_length(extents))
        block = expr_view(block, extents);
    emit_assign(at, call->target, is_rebound ? expr_rebound(block, lowers) : block);
}

static void expand_allocation(Builder *at, Stmt *call, Allocation allocation)
{
    if (allocation.is_in_workspace) {
        emit_workspace_block(at, call, allocation);
        return;
    }
    list_add(at->block, call);
    bool is_new = allocation.kind == ALLOCATION_NEW;
    Expr *pointer = is_new ? call->target : expr_dereference(expr_copy(list_at(call->arguments, 0)));
    emit_zero_block(at, pointer, ((const Expr *)list_at(call->arguments, !is_new))->measured);
}

static bool expand_workspace(Builder *at, const Stmt *call)
{
    const Type *type = call->target ? call->target->type->element : &type_void;
    if (!call->target || !type_contains(type, needs_allocating))
        return false;
    Expr *bytes = list_at(call->arguments, 0);
    bool is_product = expr_is_op(bytes, OP_MUL) && bytes->operands[1]->kind == EXPR_SIZEOF;
    Expr *count = is_product ? bytes->operands[0] : expr_binary(OP_DIV, bytes, expr_sizeof(type));
    bool is_single = bytes->kind == EXPR_SIZEOF;
    Var *block = var_new(call->target->var->name, type_contiguous(type_described(type, !is_single, false)));
    List *bounds = is_single ? list_new() : list_of(expr_integer(&type_int, 1));
    if (!is_single)
        list_add(bounds, count);
    emit_declare(at, block);
    emit_allocate(at, expr_var(block), type, bounds);
    emit_call(at, NULL, runtime_function("adjoin_fresh"), expr_var(block), expr_copy(bytes), NULL);
    if (stmt_calls(call, "adjoin_alloc_zeroed"))
        emit_zero_block(at, expr_var(block), type);
    emit_deferred_deletion(at, block);
    emit_assign(at, call->target, expr_var(block));
    return true;
}

/* ---- The tape ---- */

/* gfortran knows the stride of a pointer only if it has seen that pointer set from an address. */
static bool travels_as_address(const Type *type)
{
    return type->is_contiguous && !type->is_polymorphic && !type->element->is_verbatim;
}

static bool travels_as_bytes(const Type *type)
{
    if (type_is_pointer(type)) {
        const Type *target = type->element;
        return stored_form(type) == AS_DESCRIBED || stored_form(type) == AS_PROCEDURE ||
               target->is_verbatim || (target->kind == TYPE_RECORD && target->record->is_abstract);
    }
    return type_is_floating(type) &&
           (type->kind == TYPE_COMPLEX ? type->element : type)->bytes > type_double.bytes;
}

/* An array of one, since its element has an address whatever it holds. */
static Expr *emit_parcel(Builder *at, const Type *type)
{
    type = type_unqualified(type);
    if (type_is_pointer(type) && !type_is_described(type))
        type = type_described(type->element, 0, false);
    Var *parcel = var_new("parcel", type_array(type, 1));
    emit_declare(at, parcel);
    return expr_element(expr_var(parcel), expr_zero(&type_int));
}

static void emit_bytes(Builder *at, const char *routine, const Expr *parcel)
{
    emit_call(at, NULL, runtime_function(routine), expr_address(expr_copy(parcel)), expr_sizeof(parcel->type),
              NULL);
}

/* The address of a contiguous array is null only if the array is. */
static void push_contiguous(Builder *at, Expr *array)
{
    if (!expr_is_place(array))
        array = expr_var(emit_let(at, "saved", array));
    Stmt *test = emit_if(at, expr_copy(array));
    Builder body = inside(test);
    for (int i = array->type->rank - 1; i >= 0; i--) {
        emit_push(&body, expr_bound(OP_EXTENT, expr_copy(array), i));
        emit_push(&body, expr_bound(OP_LOWER, expr_copy(array), i));
    }
    emit_push(&body, expr_convert(type_pointer(array->type->element), array));
    emit_push(&body, expr_integer(&type_int, 1));
    emit_push(&(Builder){test->other, at->span}, expr_zero(&type_int));
}

static void pop_contiguous(Builder *at, Expr *target)
{
    Stmt *test = emit_if(at, expr_var(emit_pop(at, "is_there", &type_long_long)));
    Builder body = inside(test);
    Var *start = emit_pop(&body, "start", type_pointer(&type_void));
    List *lowers = list_new();
    List *extents = list_new();
    for (int i = 0; i < target->type->rank; i++) {
        list_add(lowers, expr_var(emit_pop(&body, "lower", &type_long_long)));
        list_add(extents, expr_var(emit_pop(&body, "extent", &type_long_long)));
    }
    Expr *first = expr_convert(type_pointer(target->type->element), expr_var(start));
    emit_assign(&body, expr_copy(target), expr_rebound(expr_view(first, extents), lowers));
    emit_assign(&(Builder){test->other, at->span}, target, expr_zero(target->type));
}

static bool expand_push(Builder *at, const Stmt *call)
{
    const Type *type = ((const Var *)list_at(stmt_callee(call)->parameters, 0))->type;
    Expr *value = list_at(call->arguments, 0);
    if (travels_as_address(type)) {
        push_contiguous(at, value);
    } else if (travels_as_bytes(type)) {
        Expr *parcel = emit_parcel(at, type_is_data_pointer(type) ? type : expr_uncast(value)->type);
        emit_assign(at, parcel, expr_uncast(value));
        emit_bytes(at, "adjoin_push_words", parcel);
    }
    return travels_as_bytes(type);
}

static bool expand_pop(Builder *at, const Stmt *call)
{
    const Type *type = stmt_callee(call)->result;
    if (call->target && type_is_pointer(type))
        type = call->target->var->type;
    if (type_is_integral(type) && !type_same(type, &type_long_long)) {
        Function *pop = arena_copy(stmt_callee(call), sizeof *pop);
        pop->result = &type_long_long;
        Var *word = type->kind == TYPE_BOOL ? var_new("popped", pop->result) : NULL;
        if (word)
            emit_declare(at, word);
        emit_call(at, word ? expr_var(word) : call->target, pop, NULL);
        if (word && call->target)
            emit_assign(at, call->target, expr_var(word));
        return true;
    }
    if (!travels_as_bytes(type))
        return false;
    Expr *target = call->target;
    if (!target)
        emit_declare(at, (target = expr_var(var_new("unused", type)))->var);
    if (travels_as_address(type)) {
        pop_contiguous(at, target);
    } else {
        Expr *parcel = emit_parcel(at, type);
        emit_bytes(at, "adjoin_pop_words", parcel);
        emit_assign(at, target, parcel);
    }
    return true;
}

/* ---- Statements ---- */

/* A loop that only sets all of an array to zero. */
static bool expand_clearing(Builder *at, const Stmt *loop)
{
    const Stmt *only = list_length(loop->body) == 1 ? list_at(loop->body, 0) : NULL;
    if (!only || only->kind != STMT_ASSIGN || only->target->kind != EXPR_ELEMENT ||
        !is_number(only->target->type) || !expr_is_number(only->value, 0) || !expr_is_number(loop->value, 0))
        return false;
    Expr *array = only->target->operands[0];
    const Expr *index = only->target->operands[1];
    if (array->type->kind != TYPE_ARRAY || array->type->length <= 0 ||
        !expr_is_number(loop->limit, array->type->length) || index->kind != EXPR_VAR ||
        index->var != loop->var || expr_mentions(array, loop->var))
        return false;
    emit_assign(at, array, expr_zero(array->type));
    return true;
}

static bool expand_call(Builder *at, Stmt *call, const Function *callee)
{
    Allocation allocation = function_allocation(callee);
    if (allocation.is_zeroed || allocation.is_in_workspace) {
        expand_allocation(at, call, allocation);
        return true;
    }
    if (!callee->is_library || callee->body)
        return false;
    if (stmt_calls(call, "adjoin_alloc") || stmt_calls(call, "adjoin_alloc_zeroed"))
        return expand_workspace(at, call);
    if (g_str_has_prefix(callee->name, "adjoin_push_") && list_length(call->arguments) == 1)
        return expand_push(at, call);
    return g_str_has_prefix(callee->name, "adjoin_pop_") && !list_length(call->arguments) &&
           expand_pop(at, call);
}

static bool expand(Builder *at, Stmt *stmt, void *unused)
{
    (void)unused;
    if (stmt->kind == STMT_FOR)
        return expand_clearing(at, stmt);
    if (stmt_callee(stmt))
        return expand_call(at, stmt, stmt_callee(stmt));
    if (stmt->kind != STMT_ASSIGN)
        return false;
    if (type_is_owner(declared_type(stmt->target)) && is_null(stmt->value))
        return true;
    /* A compiler would not see that a union's storage and a view of a member are one. */
    if (type_has_union(stmt->value->type) && expr_is_place(stmt->value)) {
        emit_call(at, NULL, runtime_function("memmove"), expr_address(stmt->target),
                  expr_address(stmt->value), expr_sizeof(stmt->value->type), NULL);
        return true;
    }
    if (stmt->value->kind != EXPR_AGGREGATE)
        return false;
    emit_aggregate(at, stmt->target, stmt->value);
    return true;
}

/* A pointer to a procedure comes off the tape with no interface, and is converted at once. */
static void type_popped_procedures(const Function *function)
{
    const Var *popped = NULL;
    FOR_EACH_STMT (stmt, function->body) {
        if (stmt_calls(stmt, "adjoin_pop_function"))
            popped = stmt_assigned(stmt);
        Expr *value = stmt->kind == STMT_ASSIGN && expr_is_op(stmt->value, OP_CONVERT)
                          ? stmt->value->operands[0]
                          : NULL;
        if (popped && value && value->kind == EXPR_VAR && value->var == popped)
            value->var->type = stmt->value->type;
    }
    retype_variables(function);
}

void expand_library(Function *function)
{
    type_popped_procedures(function);

    block_rewrite(function->body, expand, NULL);
}
