/* Restricts statements, and places what their expressions need before them. */
#include "lower/fortran/subset/restriction.h"

void refuse_in_fortran(const Restriction *r, const char *what, const char *remedy)
{
    diag_error(r->lowering->diags, r->at.span.file ? r->at.span : r->function->span,
               "Fortran has no way to say %s", what);
    diag_help(r->lowering->diags, "%s", remedy);
}

Var *new_local(Restriction *r, const char *name, const Type *type)
{
    return emit_declare(&r->at, var_new(name, type_unqualified(type)))->var;
}

Block *emit_into(Restriction *r, Block *block)
{
    Block *outer = r->at.block;
    r->at.block = block;
    return outer;
}

void restrict_choice(Restriction *r, const Expr *target, Expr *choice)
{
    Stmt *test = emit_if(&r->at, restrict_condition(r, choice->operands[0]));
    Block *outer = emit_into(r, test->body);
    assign_pointer(r, expr_copy(target), choice->operands[1]);
    emit_into(r, test->other);
    assign_pointer(r, expr_copy(target), choice->operands[2]);
    emit_into(r, outer);
}

/* A polymorphic object can't be assigned as its declared type, and where it is the value, gfortran 12 aims a
 * POINTER at it instead of copying it. */
static Expr *plain_object(Restriction *r, Expr *object)
{
    const Expr *base = object->kind == EXPR_ELEMENT ? object->operands[0] : NULL;
    if (!base || !(base->type->is_polymorphic ||
                   (expr_is_op(base, OP_CONVERT) && base->operands[0]->type->is_polymorphic)))
        return object;
    return expr_dereference(hold_pointer(r, expr_address(object), AS_SCALAR));
}

/* `spare` is a statement to use again, or NULL. */
static void restrict_assignment_at(Restriction *r, Stmt *spare, Expr *target, Expr *value)
{
    target = restrict_place(r, plain_object(r, target));
    if (type_is_pointer(target->type)) {
        assign_pointer(r, target, value);
        return;
    }
    value = restrict_value(r, plain_object(r, value));
    /* A choice that had to become an IF assigns the target itself. */
    const Stmt *last = list_last(r->at.block);
    if (value->kind == EXPR_VAR && value->var == r->chosen) {
        ((Stmt *)list_last(last->body))->target = expr_copy(target);
        ((Stmt *)list_last(last->other))->target = target;
        return;
    }
    Stmt *stmt = spare ? spare : emit(&r->at, STMT_ASSIGN);
    if (spare)
        list_add(r->at.block, spare);
    stmt->target = spare ? in_node_of(spare->target, target) : target;
    stmt->value = spare ? in_node_of(spare->value, value) : value;
}

void restrict_assignment(Restriction *r, Expr *target, Expr *value)
{
    restrict_assignment_at(r, NULL, target, value);
}

static void restrict_block(Restriction *r, Block *block);

static void restrict_shape(Restriction *r, const Var *var)
{
    FOR_EACH (const Expr, extent, var->shape)
        var->shape->pdata[extent_index] = restrict_subscript(r, extent);
}

static void restrict_loop(Restriction *r, Stmt *loop)
{
    Builder opening = {list_new(), loop->span};
    Block *outer = emit_into(r, opening.block);
    loop->value = loop->value ? restrict_condition(r, loop->value) : NULL;
    emit_into(r, outer);
    restrict_block(r, loop->body);
    restrict_block(r, loop->other);
    if (list_length(opening.block)) {
        Builder exit = inside(emit_if(&opening, expr_not(loop->value)));
        emit_jump(&exit, STMT_BREAK, loop);
        list_add_all(opening.block, loop->body);
        loop->body = opening.block;
        loop->value = NULL;
    }
}

static void restrict_return(Restriction *r, Stmt *stmt)
{
    if (!stmt->value || !type_is_pointer(stmt->value->type)) {
        stmt->value = stmt->value ? restrict_value(r, stmt->value) : NULL;
        return;
    }
    const Type *type = r->function->result;
    Var *result = new_local(r, "result", stored_form(type) == AS_ADDRESS ? type_pointer(&type_void) : type);
    assign_pointer(r, expr_var(result), stmt->value);
    stmt->value = expr_var(result);
}

static void count_intrinsic(Expr **slot, void *count)
{
    const Expr *node = *slot;
    bool is_operator = expr_is_op(node, OP_ADD) || expr_is_op(node, OP_SUB) || expr_is_op(node, OP_MUL) ||
                       expr_is_op(node, OP_DIV);
    *(int *)count += node->kind == EXPR_OP && !is_operator;
}

/* gfortran 12 crashes when it optimises a SIMD loop whose bound has the same call twice. */
static Expr *simd_bound(Restriction *r, const char *name, Expr *bound)
{
    int intrinsics = 0;
    expr_walk(&bound, count_intrinsic, &intrinsics);
    return intrinsics > 1 ? emit_snapshot(&r->at, name, bound) : bound;
}

static void restrict_statement(Restriction *r, Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
        restrict_assignment_at(r, stmt, stmt->target, stmt->value);
        return;
    case STMT_CALL:
        restrict_call(r, stmt);
        return;
    case STMT_DECLARE:

        stmt->value = stmt->value ? expr_integer(&type_int, 1) : NULL;
        break;
    case STMT_LOOP:
        restrict_loop(r, stmt);
        break;
    case STMT_RETURN:
        restrict_return(r, stmt);
        break;
    case STMT_FOR:
        stmt->value = restrict_subscript(r, stmt->value);
        stmt->limit = restrict_subscript(r, stmt->limit);
        map_put(r->loops, stmt->var, stmt);
        restrict_block(r, stmt->body);
        if (stmt->is_simd) {
            stmt->value = simd_bound(r, "first", stmt->value);
            stmt->limit = simd_bound(r, "limit", stmt->limit);
        }
        break;
    default:
        stmt->value = stmt->value ? restrict_condition(r, stmt->value) : NULL;
        restrict_block(r, stmt->body);
        restrict_block(r, stmt->other);
    }
    list_add(r->at.block, stmt);
}

static void restrict_block(Restriction *r, Block *block)
{
    if (!list_length(block))
        return;
    g_autoptr(List) restricted = list_on_heap();
    Builder outer = r->at;
    FOR_EACH (Stmt, stmt, block) {
        int first = list_length(restricted);
        bool stores_real = stmt->target && type_is_floating(stmt->target->type);
        r->at = (Builder){restricted, stmt->span};
        if (stmt_is_loop(stmt))
            list_truncate(r->recent, 0);
        restrict_statement(r, stmt);
        if (stmt->kind != STMT_DECLARE && (stmt->kind != STMT_ASSIGN || !stores_real))
            list_truncate(r->recent, 0);
        if (list_at(restricted, first) != stmt)
            move_comment(stmt, list_at(restricted, first));
    }
    list_replace(block, restricted);
    list_truncate(r->recent, 0);
    r->at = outer;
}

void restrict_to_subset(const Lowering *lowering, Function *function, const Shapes *shapes)
{
    Restriction r = {lowering,  function,  shapes,    {list_new(), function->span}, list_new(), list_new(),
                     map_new(), map_new(), list_new()};
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_DECLARE && stmt->value)
            map_add(r.allocated, stmt->var);
    restrict_block(&r, function->body);
    /* Until now, subscripts have been compared with the shapes as they were. */
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_DECLARE)
            restrict_shape(&r, stmt->var);
    FOR_EACH (const Var, parameter, function->parameters) {
        restrict_shape(&r, parameter);
        if (parameter->is_result && parameter->shape &&
            expr_is_number(list_at(parameter->shape, 0), LENGTH_UNKNOWN) &&
            map_has(lowering->declared, function))
            refuse_in_fortran(&r, "the shape of this function's result again",
                              "give the shape as an argument");
    }
    list_add_all(r.entry, function->body);
    function->body = r.entry;
}
