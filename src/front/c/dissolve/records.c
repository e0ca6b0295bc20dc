/* Splits each local record whose address is not kept into a variable for each member. An array or a union
 * stays one variable, so the address of an element keeps nothing else in memory. */
#include "base/words.h"
#include "front/c/dissolve/dissolver.h"
#include "prepare/prepare.h"

/* A record, or one of its members at any depth. */
typedef struct {
    Map *members; /* Field to Part */
    Var *var;     /* of one that is not divided */
} Part;

typedef struct {
    Map *candidates; /* variable to Part */
    Map *parts;      /* variable to the List of those that take its place */
} Splitting;

static bool is_divided(const Type *type)
{
    return type->kind == TYPE_RECORD && !type->record->is_union;
}

static bool is_divisible(const Type *type)
{
    FOR_EACH (Field, field, is_divided(type) ? type->record->fields : NULL)
        if (field->bits || (!field->name && type_has_union(field->type)) || !is_divisible(field->type) ||
            (field->type->kind == TYPE_ARRAY && !type_bytes(field->type)))
            return false;
    return !(type_innermost(type)->qualifiers & QUALIFIER_VOLATILE) && type->kind != TYPE_OPAQUE;
}

/* The candidate that a place is reached from by members of divided records alone; else NULL. */
static Var *candidate_of(const Splitting *splitting, const Expr *place)
{
    while (place->kind == EXPR_FIELD && is_divided(place->operands[0]->type))
        place = place->operands[0];
    return place->kind == EXPR_VAR && map_has(splitting->candidates, place->var) ? place->var : NULL;
}

static void exclude_addressed(Expr **slot, void *context)
{
    const Splitting *splitting = context;
    const Expr *place = (*slot)->kind == EXPR_ADDRESS ? (*slot)->operands[0] : NULL;
    /* Bytes may hold anything, and rely on their record for alignment. */
    if (place)
        map_remove(splitting->candidates,
                   type_bytes(place->type) == 1 ? place_variable(place) : candidate_of(splitting, place));
}

static void exclude_whole(Expr **slot, void *context)
{
    const Splitting *splitting = context;
    if (is_divided((*slot)->type))
        map_remove(splitting->candidates, candidate_of(splitting, *slot));
}

static void copy_members(Builder *at, const Expr *target, const Expr *source)
{
    const Type *type = target->type;
    if (type->kind == TYPE_ARRAY && expr_is_place(source)) {
        Stmt *loop = emit_for(at, "i", expr_zero(&type_int),
                              expr_integer(type->length < G_MAXINT ? &type_int : &type_offset, type->length));
        Builder body = inside(loop);
        copy_members(&body, expr_element(expr_copy(target), expr_var(loop->var)),
                     expr_element(expr_copy(source), expr_var(loop->var)));
    } else if (!is_divided(type)) {
        emit_assign(at, expr_copy(target), expr_copy(source));
    }
    FOR_EACH (Field, field, is_divided(type) ? type->record->fields : NULL)
        copy_members(at, expr_field(expr_copy(target), field),
                     expr_is_place(source)         ? expr_field(expr_copy(source), field)
                     : field_index < source->count ? source->operands[field_index]
                                                   : expr_zero(field->type));
}

static bool split_copy(Builder *at, Stmt *stmt, void *splitting)
{
    if (stmt->kind != STMT_ASSIGN || !is_divided(stmt->target->type) ||
        !(candidate_of(splitting, stmt->target) || candidate_of(splitting, stmt->value)))
        return false;
    fix_location(at, stmt->target);
    fix_location(at, stmt->value);
    copy_members(at, stmt->target, stmt->value);
    return true;
}

/* Base classes say nothing to the user, nor do a library's layers around what it holds first. */
static bool is_worth_naming(const Field *field)
{
    return field->name && !field->is_parent &&
           !(field->is_from_header && (!field->offset || field->type->kind == TYPE_RECORD));
}

const char *member_name(const Expr *place)
{
    if (place->kind != EXPR_FIELD)
        return place_name(place);
    const char *outer = member_name(place->operands[0]), *own = place->field->name;
    if (!is_worth_naming(place->field))
        return outer;
    own += g_str_has_prefix(own, "m_") ? strlen("m_") : 0;
    int length = (int)strlen(own) - g_str_has_suffix(own, "_");
    return is_one_of(outer, "self temporary") && g_ascii_isalpha(own[0])
               ? arena_format("%.*s", length, own)
               : arena_format("%s_%.*s", outer, length, own);
}

static Part *part_of(const Splitting *splitting, const Expr *place)
{
    if (place->kind == EXPR_VAR)
        return map_get(splitting->candidates, place->var);
    Map *members = part_of(splitting, place->operands[0])->members;
    if (!map_has(members, place->field))
        map_put(members, place->field, SCRATCH(Part, map_new()));
    return map_get(members, place->field);
}

static void replace_member(Expr **slot, void *context)
{
    const Splitting *splitting = context;
    const Var *whole = is_divided((*slot)->type) ? NULL : candidate_of(splitting, *slot);
    if (!whole)
        return;
    Part *part = part_of(splitting, *slot);
    if (!part->var) {
        part->var = NEW(Var, member_name(*slot), type_unqualified((*slot)->type), VAR_LOCAL, whole->span,
                        .alignment = (*slot)->field->alignment);
        list_add(map_list(splitting->parts, whole), part->var);
    }
    *slot = expr_var(part->var);
}

static bool declare_parts(Builder *at, Stmt *stmt, void *context)
{
    const Splitting *splitting = context;
    if (stmt->kind != STMT_DECLARE || !map_has(splitting->candidates, stmt->var))
        return false;
    FOR_EACH_OF (Var, part, map_get(splitting->parts, stmt->var))
        emit_declare(at, part);
    return true;
}

bool split_records(Function *function)
{
    Splitting splitting = {map_new(), map_new()};
    FOR_EACH_STMT (stmt, function->body) {
        if (stmt->kind == STMT_DECLARE && is_divided(stmt->var->type) && is_divisible(stmt->var->type))
            map_put(splitting.candidates, stmt->var, SCRATCH(Part, map_new()));
        stmt_walk(stmt, exclude_addressed, &splitting);
        if (stmt->kind == STMT_ASSIGN)
            continue;
        stmt_walk_reads(stmt, exclude_whole, &splitting);
        if (stmt->target)
            exclude_whole(&stmt->target, &splitting);
    }
    if (!map_size(splitting.candidates))
        return false;
    block_rewrite(function->body, split_copy, &splitting);
    block_walk(function->body, replace_member, &splitting);
    block_rewrite(function->body, declare_parts, &splitting);
    return true;
}
