/* Turns the small arrays and records of hot code into scalars, which need no shadow memory and can be
 * recomputed. Loops of a few trips are unrolled first, to make their subscripts constant. */
#include "ir/leaves.h"
#include "prepare/prepare.h"

enum { MOST_TRIPS = 4, MOST_UNROLLED = 64, MOST_PARTS = 32 };

static bool is_small_local(const Var *var)
{
    long bytes = type_bytes(var->type);
    return var->kind == VAR_LOCAL && bytes > 0 && bytes <= (long)MOST_PARTS * type_double.bytes;
}

static bool unroll(Builder *at, Stmt *loop, void *unused)
{
    (void)unused;
    if (loop->kind != STMT_FOR || loop->directive || loop->is_time_loop ||
        loop->value->kind != EXPR_INTEGER || loop->limit->kind != EXPR_INTEGER)
        return false;
    long long first = loop->value->integer;
    long long limit = loop->limit->integer;
    if (first < 0 || limit < first || limit - first > MOST_TRIPS ||
        (limit - first) * block_size(loop->body) > MOST_UNROLLED)
        return false;
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->kind == STMT_BREAK && stmt->construct == loop)
            return false;
    continues_to_breaks(loop);
    for (long long trip = 0; trip < limit - first; trip++) {
        Block *body = block_copy(loop->body, map_new());
        Map *counter = map_new();
        map_put(counter, loop->var,
                expr_integer(loop->var->type, loop->is_reversed ? limit - 1 - trip : first + trip));
        block_substitute(body, counter);
        list_add_all(at->block, body);
    }
    return true;
}

void unroll_small_loops(Block *block, bool is_hot)
{
    if (is_hot)
        block_rewrite(block, unroll, NULL);
    FOR_EACH (Stmt, stmt, is_hot ? NULL : block) {
        unroll_small_loops(stmt->body, stmt_is_loop(stmt));
        unroll_small_loops(stmt->other, stmt_is_loop(stmt));
    }
}

typedef struct {
    Map *candidates; /* the set of variables that are only used a scalar at a time, or copied whole */
    Map *parts;      /* variable to the List of its scalars */
    Map *by_name;
} Splitting;

static bool is_divisible(const Type *type)
{
    type = type_innermost(type);
    FOR_EACH (Field, field, type->kind == TYPE_RECORD ? type->record->fields : NULL)
        if (field->bits || !is_divisible(field->type) || type_bytes(field->type) == 0)
            return false;
    return !(type->qualifiers & QUALIFIER_VOLATILE) &&
           (type->kind == TYPE_RECORD ? !type->record->is_union : type_is_scalar(type));
}

/* A record that leads to arrays hides their sizes and addresses from every loop that uses it. */
static bool is_descriptor(const Type *type)
{
    return type->kind == TYPE_RECORD && !type_contains(type, type_is_described) &&
           type_contains(type, type_is_data_pointer);
}

static void find_candidates(const Splitting *splitting, const Block *block, bool is_hot)
{
    FOR_EACH (Stmt, stmt, block) {
        Var *var = stmt->kind == STMT_DECLARE ? stmt->var : NULL;
        if (var && (is_hot ? type_is_aggregate(var->type) : is_descriptor(var->type)) &&
            is_small_local(var) && is_divisible(var->type))
            map_add(splitting->candidates, var);
        find_candidates(splitting, stmt->body, is_hot || stmt_is_loop(stmt));
        find_candidates(splitting, stmt->other, is_hot || stmt_is_loop(stmt));
    }
}

static void exclude(const Splitting *splitting, const Expr *place)
{
    map_remove(splitting->candidates, place_variable(place));
}

static void exclude_irregular(Expr **slot, void *splitting)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_ADDRESS)
        exclude(splitting, expr->operands[0]);
    if (expr->kind == EXPR_ELEMENT && type_is_aggregate(expr->operands[0]->type)) {
        const Expr *index = expr->operands[1];
        if (index->kind != EXPR_INTEGER || index->integer < 0 ||
            index->integer >= expr->operands[0]->type->length)
            exclude(splitting, expr);
    }
}

static void exclude_whole(Expr **slot, void *splitting)
{
    if (type_is_aggregate((*slot)->type))
        exclude(splitting, *slot);
}

static bool is_split(const Splitting *splitting, const Expr *expr)
{
    return expr_is_place(expr) && map_has(splitting->candidates, place_variable(expr));
}

static void assign_parts(Builder *at, const Expr *target, const Expr *source)
{
    const Type *type = target->type;
    int count = type->kind == TYPE_ARRAY    ? (int)type->length
                : type->kind == TYPE_RECORD ? list_length(type->record->fields)
                                            : 0;
    if (!type_is_aggregate(type))
        emit_assign(at, expr_copy(target), expr_copy(source));
    for (int i = 0; i < count; i++) {
        Path step = {.field = type->kind == TYPE_RECORD ? list_at(type->record->fields, i) : NULL,
                     .index = expr_integer(&type_int, i)};
        Expr *part = path_apply(&step, target);
        assign_parts(at, part,
                     expr_is_place(source) ? path_apply(&step, source)
                     : i < source->count   ? source->operands[i]
                                           : expr_zero(part->type));
    }
}

static bool is_part(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_ELEMENT || node->kind == EXPR_FIELD;
}

void fix_location(Builder *at, Expr *place)
{
    for (; is_part(place, NULL); place = place->operands[0])
        for (int i = 0; i < place->count; i++)
            if (type_is_scalar(place->operands[i]->type) && expr_any(place->operands[i], is_part, NULL))
                place->operands[i] = expr_var(emit_let(at, i ? "index" : "pointer", place->operands[i]));
}

static bool split_copy(Builder *at, Stmt *stmt, void *splitting)
{
    if (stmt->kind != STMT_ASSIGN || !type_is_aggregate(stmt->target->type) ||
        !(is_split(splitting, stmt->target) || is_split(splitting, stmt->value)))
        return false;
    fix_location(at, stmt->target);
    fix_location(at, stmt->value);
    assign_parts(at, stmt->target, stmt->value);
    return true;
}

static const char *part_name(const Expr *place, char separator)
{
    if (place->kind == EXPR_VAR)
        return place->var->name;
    const char *outer = part_name(place->operands[0], separator);
    if (place->kind == EXPR_ELEMENT)
        return arena_format("%s%c%lld", outer, separator, place->operands[1]->integer);
    return place->field->name ? arena_format("%s%c%s", outer, separator, place->field->name) : outer;
}

static void replace_part(Expr **slot, void *context)
{
    const Splitting *splitting = context;
    const Expr *place = *slot;
    if (!type_is_scalar(place->type) || !is_split(splitting, place))
        return;
    Var *whole = place_variable(place);
    const char *key = arena_format("%p %s", (void *)whole, part_name(place, '.'));
    if (!map_has(splitting->by_name, key)) {
        map_put(splitting->by_name, key, var_new(part_name(place, '_'), type_unqualified(place->type)));
        list_add(map_list(splitting->parts, whole), map_get(splitting->by_name, key));
    }
    *slot = expr_var(map_get(splitting->by_name, key));
}

static bool declare_parts(Builder *at, Stmt *stmt, void *context)
{
    const Splitting *splitting = context;
    if (stmt->kind != STMT_DECLARE || !map_has(splitting->candidates, stmt->var))
        return false;
    FOR_EACH (Var, part, map_list(splitting->parts, stmt->var))
        emit_declare(at, part);
    return true;
}

void split_small_aggregates(Function *function, bool is_hot)
{
    Splitting splitting = {map_new(), map_new(), map_new_by_text()};
    find_candidates(&splitting, function->body, is_hot);
    if (!map_size(splitting.candidates))
        return;
    FOR_EACH_STMT (stmt, function->body) {
        stmt_walk(stmt, exclude_irregular, &splitting);
        if (stmt->kind == STMT_ASSIGN)
            continue;
        stmt_walk_reads(stmt, exclude_whole, &splitting);
        if (stmt->target)
            exclude_whole(&stmt->target, &splitting);
    }
    block_rewrite(function->body, split_copy, &splitting);
    block_walk(function->body, replace_part, &splitting);
    block_rewrite(function->body, declare_parts, &splitting);
}
