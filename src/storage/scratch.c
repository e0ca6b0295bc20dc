#include "storage/scratch.h"

#include "analysis/coverage.h"
#include "ir/runtime.h"
#include "optimise/accesses.h"
#include "storage/lifetimes.h"

enum { LARGEST_ON_STACK = 1 << 12 };

static Expr *length_of(const Stmt *declaration)
{
    return declaration->value ? expr_copy(declaration->value)
                              : expr_integer(&type_offset, declaration->var->type->length);
}

static Expr *bytes_of(const Stmt *declaration)
{
    Expr *length = length_of(declaration);
    if (length->kind != EXPR_INTEGER && !length->type->is_unsigned)
        length = expr_select(expr_binary(OP_GT, expr_copy(length), expr_zero(length->type)), length,
                             expr_zero(length->type));
    return expr_binary(OP_MUL, length, expr_sizeof(declaration->var->type->element));
}

static void emit_zeros(Builder *at, const Expr *element, Expr *first, Expr *limit)
{
    long long trips = 0;
    if (polynomial_is_constant(polynomial_difference(polynomial_of(limit), polynomial_of(first)), &trips) &&
        trips <= 0)
        return;
    Stmt *loop = emit_for(at, "i", expr_convert(&type_offset, first), expr_convert(&type_offset, limit));
    Expr *place = expr_element(expr_copy(element->operands[0]), expr_var(loop->var));
    place->cells = element->cells;
    emit_assign(&(Builder){loop->body, at->span}, place, expr_zero(element->type));
}

static bool is_scratch(const Stmt *stmt)
{
    return stmt->kind == STMT_DECLARE && stmt->var->is_scratch;
}

static NamedArray named(const Var *array)
{
    NamedArray name = {array, map_new()};
    map_add(name.names, array);
    return name;
}

typedef struct {
    const Var *array;
    const Expr *element;
    bool is_alone;
} Company;

static void check_company(Expr **slot, void *context)
{
    Company *company = context;
    if ((*slot)->kind == EXPR_ELEMENT && place_variable(*slot) == company->array)
        company->is_alone &= expr_identical(*slot, company->element);
}

/* The first statement of a loop to name the array, if it adds to an element that moves by one on each trip,
 * and no other statement there names any other element. */
static Stmt *opening_increment(const Stmt *loop, const NamedArray *array)
{
    FOR_EACH (Stmt, stmt, loop->kind == STMT_FOR ? loop->body : NULL) {
        if (!stmt_names_array(stmt, array))
            continue;
        Polynomial *slope = NULL;
        Polynomial *rest = NULL;
        if (!incremented_operand(stmt) || stmt->target->kind != EXPR_ELEMENT ||
            stmt->target->operands[0]->kind != EXPR_VAR || stmt->target->operands[0]->var != array->origin ||
            !polynomial_split(polynomial_of(stmt->target->operands[1]), loop->var, &slope, &rest) ||
            !polynomial_equal(slope, polynomial_constant(1)) || !is_fixed_in(rest, loop))
            return NULL;
        Company company = {array->origin, stmt->target, true};
        block_walk(loop->body, check_company, &company);
        return company.is_alone ? stmt : NULL;
    }
    return NULL;
}

/* The elements before and after those that the loop sets are zeroed still. */
static void skip_zeroing_of(Block *block, int declared)
{
    const Stmt *declaration = list_at(block, declared);
    NamedArray array = named(declaration->var);
    int index = declared + 1;
    while (index < list_length(block) && !stmt_names_array(list_at(block, index), &array))
        index++;
    const Stmt *loop = list_at(block, index);
    Stmt *increment = loop ? opening_increment(loop, &array) : NULL;
    if (!increment || map_has(addressed_variables(block), declaration->var))
        return;
    LoopScope scope = loop_scope(loop, NULL);
    const Expr *element = increment->target;
    Expr *first = expr_on_trip(&scope, element->operands[1], loop->value);
    Expr *limit = expr_on_trip(&scope, element->operands[1], loop->limit);
    if (!first || !limit || may_trap(first))
        return;
    /* A loop that makes no trip may have bounds that lie anywhere. */
    Builder at = {list_new(), loop->span};
    Stmt *is_entered = emit_if(&at, expr_binary(OP_LT, expr_copy(loop->value), expr_copy(loop->limit)));
    emit_zeros(&(Builder){is_entered->body, at.span}, element, expr_zero(&type_offset), first);
    emit_zeros(&(Builder){is_entered->body, at.span}, element, limit, length_of(declaration));
    if (list_length(is_entered->body) ||
        !polynomial_equal(polynomial_of(length_of(declaration)), polynomial_of_trips(loop)))
        emit_zeros(&(Builder){is_entered->other, at.span}, element, expr_zero(&type_offset),
                   length_of(declaration));
    if (list_length(is_entered->body) || list_length(is_entered->other))
        list_insert(block, index, is_entered);
    *incremented_operand(increment) = expr_zero(element->type);
    declaration->var->starts_zero = false;
}

static void skip_zeroing_in(Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        skip_zeroing_in(stmt->body);
        skip_zeroing_in(stmt->other);
        if (is_scratch(stmt) && stmt->var->starts_zero && type_is_floating(stmt->var->type->element))
            skip_zeroing_of(block, stmt_index);
    }
}

static bool has_scratch(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (is_scratch(stmt))
            return true;
    return false;
}

void skip_zeroing(Function *function)
{
    if (!has_scratch(function))
        return;
    skip_zeroing_in(function->body);
    values_build(function);
}

/* A block of memory, which is allocated just before `anchor`. */
typedef struct {
    Var *pointer;
    const Expr *length;
    const Stmt *anchor;
    bool is_taken;
} Room;

typedef struct {
    bool is_head;
    List *loops; /* around the current statement */
    List *rooms;
    Map *before, *after; /* statement to the block that goes there */
    Map *replacements;
} Placing;

/* The outermost loop around it in which its length stays the same; NULL if there is none. */
static const Stmt *anchor_for(const Placing *placing, const Expr *length)
{
    FOR_EACH (Stmt, loop, may_trap(length) || reads_memory(length) ? NULL : placing->loops) {
        LoopScope scope = loop_scope(loop, NULL);
        if (is_loop_invariant(&scope, length))
            return loop;
    }
    return NULL;
}

static Room *take_room(const Placing *placing, const Stmt *declaration, const Stmt *first, const Stmt *last)
{
    const Type *type = type_bounded(type_pointer(type_unqualified(declaration->var->type->element)),
                                    declaration->var->type->bounds);
    Expr *length = length_of(declaration);
    const Stmt *anchor = anchor_for(placing, length);
    FOR_EACH (Room, room, anchor ? placing->rooms : NULL)
        if (!room->is_taken && room->anchor == anchor && type_same(room->pointer->type, type) &&
            expr_identical(room->length, length) && room->pointer->is_linear == declaration->var->is_linear)
            return room;
    bool is_once =
        placing->is_head && (anchor ? anchor == list_at(placing->loops, 0) : !list_length(placing->loops));
    Builder before = {map_list(placing->before, anchor ? anchor : first), declaration->span};
    Var *pointer = emit_runtime_let(&before, declaration->var->name, type,
                                    is_once ? "adjoin_alloc" : "malloc", bytes_of(declaration), NULL, NULL);
    pointer->is_linear = declaration->var->is_linear;
    if (!is_once)
        emit_call(&(Builder){map_list(placing->after, anchor ? anchor : last), before.span}, NULL,
                  runtime_function("free"), expr_var(pointer), NULL);
    list_add(placing->rooms, NEW(Room, pointer, length, anchor));
    return list_last(placing->rooms);
}

/* Owners must start empty, which raw memory does not see to. */
static bool is_large_scratch(const Stmt *stmt)
{
    return is_scratch(stmt) && !type_contains(stmt->var->type, type_is_owner) &&
           (stmt->value || type_bytes(stmt->var->type) > LARGEST_ON_STACK);
}

/* An array that a pointer leads into is in use to the end of its block. */
static Stmt *find_use(const Block *block, const Stmt *declaration, bool is_last)
{
    NamedArray array = named(declaration->var);
    Stmt *found = NULL;
    FOR_EACH (Stmt, stmt, block)
        if ((is_last || !found) && stmt_names_array(stmt, &array))
            found = stmt;
    if (found && is_last && map_has(addressed_variables(block), declaration->var))
        found = list_at(block, list_length(block) - 1 - (((Stmt *)list_last(block))->kind == STMT_RETURN));
    return found;
}

static void place_in_block(Placing *placing, Block *block)
{
    Map *starting = NULL; /* statement to the declarations of the arrays that it is the first to use */
    Map *ending = NULL;   /* statement to the rooms that are free after it */
    FOR_EACH (Stmt, stmt, block) {
        /* Rolling back to a checkpoint gives up what the workspace has gained since. */
        placing->is_head &= !stmt_calls(stmt, "adjoin_turn");
        if (is_large_scratch(stmt) && find_use(block, stmt, false)) {
            starting = starting ? starting : map_new();
            ending = ending ? ending : map_new();
            list_add(map_list(starting, find_use(block, stmt, false)), stmt);
        }
        FOR_EACH (Stmt, declaration, starting ? (List *)map_get(starting, stmt) : NULL) {
            const Stmt *last = find_use(block, declaration, true);
            Room *room = take_room(placing, declaration, stmt, last);
            room->is_taken = true;
            list_add(map_list(ending, last), room);
            map_put(placing->replacements, declaration->var, room->pointer);
            if (declaration->var->starts_zero)
                emit_call(&(Builder){map_list(placing->before, stmt), stmt->span}, NULL,
                          runtime_function("memset"), expr_var(room->pointer), expr_zero(&type_int),
                          bytes_of(declaration), NULL);
        }
        if (stmt_is_loop(stmt))
            list_add(placing->loops, stmt);
        /* Each thread needs rooms of its own. */
        Placing apart = {false,           list_new(),     list_new(),
                         placing->before, placing->after, placing->replacements};
        place_in_block(stmt->is_threaded ? &apart : placing, stmt->body);
        place_in_block(placing, stmt->other);
        if (stmt_is_loop(stmt))
            list_remove(placing->loops, stmt);
        FOR_EACH (Room, room, ending ? (List *)map_get(ending, stmt) : NULL)
            room->is_taken = false;
    }
}

static bool add_placements(Builder *at, Stmt *stmt, void *context)
{
    const Placing *placing = context;
    list_add_all(at->block, map_get(placing->before, stmt));
    if (!(is_scratch(stmt) && map_has(placing->replacements, stmt->var)))
        list_add(at->block, stmt);
    list_add_all(at->block, map_get(placing->after, stmt));
    return true;
}

void place_scratch(Function *function, bool is_head)
{
    if (!has_scratch(function))
        return;
    values_build(function);
    Placing placing = {is_head, list_new(), list_new(), map_new(), map_new(), map_new()};
    place_in_block(&placing, function->body);
    block_rewrite(function->body, add_placements, &placing);
    block_walk(function->body, redirect_to_pointer, placing.replacements);
}
