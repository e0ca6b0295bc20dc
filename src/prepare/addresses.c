/* An address that is kept in a local integer, as it is to be aligned, gets a pointer beside it that remembers
 * where it came from. A pointer that is made from the integer then has that one in sight, and so a shadow. */
#include "prepare/prepare.h"

enum { LARGEST_REMAINDER = 1 << 16 };

static bool is_remainder_mask(const Expr *mask)
{
    return mask->kind == EXPR_INTEGER && mask->integer >= 0 && mask->integer < LARGEST_REMAINDER;
}

/* The pointer that an integer is an address near to; NULL if it is a distance, a remainder or no address. */
static Expr *origin_of(Map *origins, const Expr *integer)
{
    if (integer->kind == EXPR_VAR)
        return map_has(origins, integer->var) ? expr_var(map_get(origins, integer->var)) : NULL;
    if (is_pointer_to_integer(integer, NULL))
        return type_is_data_pointer(integer->operands[0]->type) ? expr_copy(integer->operands[0]) : NULL;
    if (integer->kind != EXPR_OP || !type_is_integral(integer->type))
        return NULL;
    Expr *left = origin_of(origins, integer->operands[0]);
    Expr *right = integer->count == 2 ? origin_of(origins, integer->operands[1]) : NULL;
    if (op_info(integer->op)->form != FORM_OPERATOR && integer->op != OP_CONVERT)
        return NULL;
    if (integer->op == OP_REM || (integer->op == OP_BIT_AND && is_remainder_mask(integer->operands[1])))
        return NULL;
    return left || integer->op != OP_ADD ? left : right;
}

static bool find_origins(Map *origins, const Function *function)
{
    Map *addressed = addressed_variables(function->body);
    for (int before = -1; before != map_size(origins);) {
        before = map_size(origins);
        FOR_EACH_STMT (stmt, function->body) {
            const Var *var = stmt->kind == STMT_ASSIGN ? stmt_assigned(stmt) : NULL;
            if (var && var->kind == VAR_LOCAL && var->type->kind == TYPE_INTEGER && !map_has(origins, var) &&
                !map_has(addressed, var) && origin_of(origins, stmt->value))
                map_put(origins, var,
                        var_new(arena_format("%s_origin", var->name), type_pointer(&type_char)));
        }
    }
    return map_size(origins) > 0;
}

typedef struct {
    Map *origins; /* integer variable to the pointer beside it */
    bool is_needed;
} Tracing;

static void show_origin(Expr **slot, void *context)
{
    Tracing *tracing = context;
    Expr *cast = *slot;
    if (!expr_is_op(cast, OP_CONVERT) || !type_is_data_pointer(cast->type) ||
        !type_is_integral(cast->operands[0]->type) || expr_any(cast, is_pointer_to_integer, NULL))
        return;
    Expr *origin = origin_of(tracing->origins, cast->operands[0]);
    if (!origin)
        return;
    Expr *start = expr_convert(&type_size, origin);
    Expr *distance = expr_binary(OP_SUB, expr_convert(&type_size, cast->operands[0]), expr_copy(start));
    cast->operands[0] = expr_binary(OP_ADD, start, distance);
    tracing->is_needed = true;
}

static bool keep_origin(Builder *at, Stmt *stmt, void *origins)
{
    Var *beside = map_get(origins, stmt->kind == STMT_DECLARE ? stmt->var : stmt_assigned(stmt));
    if (beside && stmt->kind == STMT_DECLARE) {
        emit_declare(at, beside);
        emit_assign(at, expr_var(beside), expr_zero(beside->type));
    }
    Expr *origin = beside && stmt->kind == STMT_ASSIGN ? origin_of(origins, stmt->value) : NULL;
    if (origin && !expr_equal(origin, expr_var(beside)))
        emit_assign(at, expr_var(beside), origin);
    return false;
}

void trace_integer_addresses(Function *function)
{
    Tracing tracing = {map_new(), false};
    if (!find_origins(tracing.origins, function))
        return;
    block_walk(function->body, show_origin, &tracing);
    if (tracing.is_needed)
        block_rewrite(function->body, keep_origin, tracing.origins);
}
