/* The adjoint of a complex value is the derivative by its real part plus i times that by its imaginary part.
 * So a product transposes to one with the conjugate coefficient. */
#include "diff/adjoints.h"

#include "diff/shadows.h"

enum { NEARBY_SHARES = 16 };

/* What one adjoint gains. */
typedef struct {
    const Expr *place;
    Expr *amount;
} Share;

typedef struct {
    Builder *at;
    List *shares;
} Distribution;

static Expr *added(Expr *sum, Expr *term)
{
    return expr_is_op(term, OP_NEG) ? expr_binary(OP_SUB, sum, term->operands[0])
                                    : expr_binary(OP_ADD, sum, term);
}

static Expr *doubled(Expr *term)
{
    return expr_is_op(term, OP_NEG) ? expr_negate(doubled(term->operands[0]))
                                    : expr_binary(OP_MUL, expr_integer(&type_int, 2), term);
}

static void add_share(const Distribution *distribution, const Expr *place, Expr *amount)
{
    for (int i = MAX(list_length(distribution->shares) - NEARBY_SHARES, 0);
         i < list_length(distribution->shares); i++) {
        Share *share = list_at(distribution->shares, i);
        if (expr_equal(share->place, place)) {
            share->amount =
                expr_equal(share->amount, amount) ? doubled(amount) : added(share->amount, amount);
            return;
        }
    }
    list_add(distribution->shares, SCRATCH(Share, place, amount));
}

static void pay_shares(const Distribution *distribution)
{
    FOR_EACH (Share, share, distribution->shares)
        emit_assign(distribution->at, expr_copy(share->place), added(expr_copy(share->place), share->amount));
}

static Expr *copied(Builder *at, Expr *adjoint)
{
    Var *var = emit_let(at, "tempb", adjoint);
    var->is_linear = true;
    return expr_var(var);
}

static Expr *named(Builder *at, Expr *adjoint)
{
    const Expr *bare = expr_is_op(adjoint, OP_NEG) ? adjoint->operands[0] : adjoint;
    return bare->kind == EXPR_VAR ? adjoint : copied(at, adjoint);
}

static Expr *as_type(const Type *type, Expr *adjoint)
{
    if (adjoint->type->kind == TYPE_COMPLEX && type->kind == TYPE_REAL)
        adjoint = expr_op(OP_CREAL, adjoint->type->element, adjoint, NULL, NULL);
    return expr_convert(type, adjoint);
}

static Expr *conjugate(Expr *value)
{
    return value->type->kind == TYPE_COMPLEX ? expr_op(OP_CONJ, value->type, value, NULL, NULL) : value;
}

/* The sign stays outermost, where it can become a subtraction. */
static Expr *scaled(const Expr *product, int linear, Expr *adjoint)
{
    if (expr_is_op(adjoint, OP_NEG))
        return expr_negate(scaled(product, linear, adjoint->operands[0]));
    Expr *coefficient = conjugate(expr_copy(product->operands[!linear]));
    if (product->op == OP_MUL)
        return expr_binary(OP_MUL, coefficient, adjoint);
    return product->op == OP_DIV ? expr_binary(OP_DIV, adjoint, coefficient)
                                 : expr_op(product->op, product->type, adjoint, coefficient, NULL);
}

static void distribute(const Distribution *distribution, const Expr *linear, Expr *adjoint);

static void distribute_choice(const Distribution *distribution, const Expr *selection, Expr *adjoint)
{
    adjoint = named(distribution->at, adjoint);
    Stmt *branch = emit_if(distribution->at, expr_copy(selection->operands[0]));
    emit_transposed_value(&(Builder){branch->body, branch->span}, selection->operands[1], adjoint);
    emit_transposed_value(&(Builder){branch->other, branch->span}, selection->operands[2],
                          expr_copy(adjoint));
}

static void distribute(const Distribution *distribution, const Expr *linear, Expr *adjoint)
{
    if (!is_shadow(linear))
        return;
    adjoint = as_type(linear->type, adjoint);
    if (expr_is_place(linear)) {
        add_share(distribution, linear, adjoint);
        return;
    }
    const Expr *first = linear->operands[0];
    switch (linear->op) {
    case OP_ADD:
    case OP_SUB:
        adjoint = named(distribution->at, adjoint);
        distribute(distribution, first, expr_copy(adjoint));
        distribute(distribution, linear->operands[1], linear->op == OP_ADD ? adjoint : expr_negate(adjoint));
        break;
    case OP_NEG:
        distribute(distribution, first, expr_negate(adjoint));
        break;
    case OP_MUL:
    case OP_DIV:
    case OP_STRONG_MUL:
    case OP_STRONG_DIV: {
        int side = is_shadow(linear->operands[1]);
        distribute(distribution, linear->operands[side], scaled(linear, side, adjoint));
        break;
    }
    case OP_SELECT:
        distribute_choice(distribution, linear, adjoint);
        break;
    case OP_CIMAG:
        distribute(distribution, first,
                   expr_op(OP_COMPLEX, first->type, expr_zero(linear->type), adjoint, NULL));
        break;
    case OP_CONJ:
    case OP_LDEXP:
    case OP_SCALBLN:
        distribute(distribution, first,
                   expr_op(linear->op, linear->type, adjoint,
                           linear->count > 1 ? expr_copy(linear->operands[1]) : NULL, NULL));
        break;
    default:
        g_assert(linear->op == OP_CONVERT || linear->op == OP_CREAL);
        distribute(distribution, first, adjoint);
    }
}

void emit_transposed_value(Builder *at, const Expr *linear, Expr *adjoint)
{
    Distribution distribution = {at, list_new()};
    distribute(&distribution, linear, adjoint);
    pay_shares(&distribution);
}

static bool may_share_storage(const Expr *node, const void *context)
{
    const Expr *target = context;
    if (!expr_is_place(node) || !type_is_floating(node->type) || !is_shadow(node))
        return false;
    if (node->value || target->value)
        return node->kind == EXPR_VAR && target->kind == EXPR_VAR && node->var == target->var;
    if (!node->cells || !target->cells)
        return true;
    FOR_EACH_CELL (one, node->cells)
        FOR_EACH_CELL (other, target->cells)
            if (one->shadow_region == other->shadow_region)
                return true;
    return false;
}

/* Takes the target itself out of a sum, as in `sd = sd + rest`; false if it is not there. */
static bool remove_self(Expr **sum, const Expr *target)
{
    for (Expr **slot = sum; expr_is_op(*slot, OP_ADD) || expr_is_op(*slot, OP_SUB);
         slot = &(*slot)->operands[0]) {
        Expr *node = *slot;
        if (expr_equal(node->operands[0], target)) {
            *slot = node->op == OP_ADD ? node->operands[1] : expr_negate(node->operands[1]);
            return true;
        }
        if (node->op == OP_ADD && expr_equal(node->operands[1], target)) {
            *slot = node->operands[0];
            return true;
        }
    }
    return false;
}

void emit_transposed_assignment(Builder *at, const Expr *target, const Expr *linear, bool is_first)
{
    if (expr_equal(linear, target))
        return;
    Expr *rest = expr_copy(linear);
    bool is_increment = remove_self(&rest, target);
    bool is_read_first = expr_any(rest, may_share_storage, target);
    Expr *adjoint = is_read_first ? copied(at, expr_copy(target)) : expr_copy(target);
    Builder shares = {list_new(), at->span};
    emit_transposed_value(&shares, rest, adjoint);
    /* If the target is the first to gain something back, it need not be zeroed before. */
    Stmt *first = list_at(shares.block, 0);
    bool is_replaced = is_read_first && !is_increment && first && first->kind == STMT_ASSIGN &&
                       expr_equal(first->target, target);
    if (is_replaced)
        remove_self(&first->value, target);
    if (is_read_first && !is_increment && !is_replaced && !is_first)
        emit_assign(at, expr_copy(target), expr_zero(target->type));
    list_add_all(at->block, shares.block);
    if (!is_read_first && !is_increment && !is_first)
        emit_assign(at, expr_copy(target), expr_zero(target->type));
}
