/* The tangents of expressions, from the rule table. */
#include "diff/lineariser.h"
#include "diff/rules.h"

enum { LARGEST_REPEATED = 12 };

typedef struct {
    Builder *at;
    Expr **slot;
    Expr *operation;
    const Expr *result;
} Application;

static bool is_worth_naming(const Expr *expr)
{
    return expr->kind == EXPR_OP &&
           (expr_size(expr) > LARGEST_REPEATED || expr_any(expr, op_is_costly, NULL));
}

static Expr *shared_value(void *context, int index)
{
    Application *application = context;
    if (index == RULE_RESULT && application->result)
        return expr_copy(application->result);
    Expr **slot = index == RULE_RESULT ? application->slot : &application->operation->operands[index];
    if (index == RULE_RESULT && *slot == application->operation) {
        /* The result is named after its operands, which the rule may ask for later. */
        Var *result = var_new("temp", application->operation->type);
        *slot = expr_var(result);
    } else if (index != RULE_RESULT && is_worth_naming(*slot)) {
        *slot = expr_var(emit_let(application->at, "temp", *slot));
    }
    return expr_copy(*slot);
}

Var *emit_linear_let(const Lineariser *lineariser, Builder *at, const char *name, Expr *tangent)
{
    Var *var = emit_let(at, shadow_name(lineariser->shadows, name), tangent);
    var->is_linear = true;
    ((Stmt *)list_last(at->block))->is_linear = type_is_floating(var->type);
    return var;
}

Expr *shadow_load(const Lineariser *lineariser, const Expr *place)
{
    if (!is_active_read(lineariser->activity, place, lineariser->origin->facts))
        return NULL;
    Expr *guard = shadow_guard(lineariser->shadows, place);
    Expr *shadow = shadow_place(lineariser->shadows, place);
    return guard ? expr_select(guard, shadow, expr_zero(place->type)) : shadow;
}

void emit_shadow_store(const Lineariser *lineariser, Builder *at, const Expr *place, Expr *shadow)
{
    Expr *guard = shadow_guard(lineariser->shadows, place);
    Builder guarded = guard ? inside(emit_if(at, guard)) : *at;
    Expr *target = shadow_place(lineariser->shadows, place);
    emit_assign(&guarded, target, shadow ? shadow : expr_zero(target->type))->is_linear =
        type_is_floating(place->type);
}

static bool is_always_safe(const Expr *expr)
{
    return expr->count == 0;
}

/* Only the chosen side of a selection may be evaluated, so its temporaries need a branch to go in. */
static Expr *emit_branches(const Lineariser *lineariser, Builder *at, Expr **slot)
{
    Expr *selection = *slot;
    Var *value = var_new("chosen", selection->type);
    Var *tangent = NEW(Var, shadow_name(lineariser->shadows, value->name), selection->type, VAR_LOCAL,
                       .is_linear = true);
    emit_declare(at, value);
    emit_declare(at, tangent);
    Stmt *branch = emit_if(at, selection->operands[0]);
    for (int side = 1; side <= 2; side++) {
        Builder arm = {side == 1 ? branch->body : branch->other, at->span};
        Expr *part = emit_tangent(lineariser, &arm, &selection->operands[side], NULL);
        emit_assign(&arm, expr_var(tangent), part ? part : expr_zero(tangent->type))->is_linear = true;
        emit_assign(&arm, expr_var(value), selection->operands[side]);
    }
    *slot = expr_var(value);
    return expr_var(tangent);
}

Expr *emit_tangent(const Lineariser *lineariser, Builder *at, Expr **slot, const Expr *result)
{
    Expr *expr = *slot;
    if (!type_is_floating(expr->type) || !(expr_is_place(expr) || expr->kind == EXPR_OP))
        return NULL;
    if (expr_is_place(expr))
        return shadow_load(lineariser, expr);
    if (expr->op == OP_BLEND)
        return emit_tangent(lineariser, at, &expr->operands[1], NULL);
    if (expr->op == OP_SEED && is_active_expr(lineariser->activity, expr, lineariser->origin->facts))
        return expr_copy(expr->operands[0]);
    if (expr->op == OP_SELECT && !(is_always_safe(expr->operands[1]) && is_always_safe(expr->operands[2])))
        return is_active_expr(lineariser->activity, expr, lineariser->origin->facts)
                   ? emit_branches(lineariser, at, slot)
                   : NULL;

    Application application = {at, slot, expr, result};
    RuleInput input = {expr, {NULL}, shared_value, &application, lineariser->signature->is_plain};
    bool is_active = false;
    for (int i = 0; i < expr->count; i++) {
        input.tangents[i] =
            operand_has_derivative(expr, i) ? emit_tangent(lineariser, at, &expr->operands[i], NULL) : NULL;
        is_active |= input.tangents[i] != NULL;
    }
    Expr *tangent = is_active ? rule_apply(&input) : NULL;
    if (*slot != expr) {
        emit_declare(at, (*slot)->var);
        emit_assign(at, expr_copy(*slot), expr);
    }
    return tangent;
}
