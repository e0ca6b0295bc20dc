#include "optimise/moves.h"

#include "ir/stmt.h"

enum { FEWEST_TO_MISORDER = 3 };

/* A store to an element. */
typedef struct {
    Stmt *stmt;
    const Expr *source; /* the element that it copies; may be NULL */
    bool is_move;
} Store;

/* Rows count as one array. */
static bool are_of_one_array(const Expr *a, const Expr *b)
{
    while (a->kind == EXPR_ELEMENT)
        a = a->operands[0];
    while (b->kind == EXPR_ELEMENT)
        b = b->operands[0];
    return expr_equal(a, b);
}

/* A List of Store. */
static List *stores_in(const Block *body)
{
    List *stores = list_new();
    Map *held = map_new(); /* variable to what was last assigned to it */
    FOR_EACH_STMT (stmt, body) {
        if (stmt->kind != STMT_ASSIGN)
            continue;
        const Expr *value = stmt->value;
        value = value->kind == EXPR_VAR && map_has(held, value->var) ? map_get(held, value->var) : value;
        if (stmt_assigned(stmt))
            map_put(held, stmt_assigned(stmt), value);
        bool is_always = list_has(body, stmt), is_copy = is_always && value->kind == EXPR_ELEMENT;
        if (stmt->target->kind == EXPR_ELEMENT)
            list_add(stores, SCRATCH(Store, stmt, is_copy ? value : NULL,
                                     is_copy || (is_always && expr_is_number(value, 0))));
    }
    return stores;
}

static bool depends_on(const Store *copy, const Store *other)
{
    return copy->source && copy != other &&
           (are_of_one_array(copy->source, other->stmt->target) ||
            (other->is_move && expr_equal(copy->stmt->target, other->stmt->target)));
}

static bool is_straight(const Stmt *loop)
{
    FOR_EACH_STMT (stmt, loop->body)
        if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE && stmt->kind != STMT_IF &&
            stmt->kind != STMT_BLOCK)
            return false;
    return true;
}

static Var *emit_opaque_one(Builder *at)
{
    Stmt *declaration = emit_declare(at, var_new("opaque", type_qualified(&type_int, QUALIFIER_VOLATILE)));
    declaration->comment = "GCC 12.2 may reorder plain copies.";
    emit_assign(at, expr_var(declaration->var), expr_integer(&type_int, 1));
    Var *one = emit_declare(at, var_new("one", &type_int))->var;
    emit_assign(at, expr_var(one), expr_var(declaration->var));
    return one;
}

/* A product of complex numbers would make NaN of an infinite part. */
static Expr *times(Expr *value, Var *one)
{
    const Type *type = type_unqualified(value->type);
    if (type->kind != TYPE_COMPLEX)
        return expr_convert(type, expr_binary(OP_MUL, value, expr_var(one)));
    return expr_op(OP_COMPLEX, type,
                   times(expr_op(OP_CREAL, type->element, expr_copy(value), NULL, NULL), one),
                   expr_op(OP_CIMAG, type->element, value, NULL, NULL), NULL);
}

static bool disguise_copies(Builder *at, Stmt *loop, void *unused)
{
    (void)unused;
    const List *stores = stmt_is_loop(loop) && is_straight(loop) ? stores_in(loop->body) : NULL;
    int moves = 0;
    FOR_EACH (Store, store, stores)
        moves += store->is_move;
    Var *one = NULL;
    FOR_EACH (Store, copy, moves >= FEWEST_TO_MISORDER ? stores : NULL) {
        bool is_ordered = false;
        FOR_EACH (Store, other, stores)
            is_ordered |= depends_on(copy, other);
        const Type *type = copy->stmt->value->type;
        if (is_ordered && (type_is_floating(type) || type->kind == TYPE_INTEGER)) {
            one = one ? one : emit_opaque_one(at);
            copy->stmt->value = times(copy->stmt->value, one);
        }
    }
    return false;
}

void keep_moves_in_order(Function *function)
{
    block_rewrite(function->body, disguise_copies, NULL);
}
