#include "analysis/adopted.h"
#include "diff/blends.h"
#include "diff/lineariser.h"
#include "diff/messages.h"
#include "rules/boxes/boxes.h"

/* One that linearising made, so the analyses know nothing of it. */
static bool is_temporary(const Expr *node, const void *unused)
{
    (void)unused;
    return node->kind == EXPR_VAR && type_is_floating(node->type) && !node->value && !node->cells;
}

/* A branch may discard this statement's result after it has become infinite or NaN. The adjoint that comes
 * back is then zero, and must stay zero when multiplied. */
static void strengthen(Expr **slot, void *context)
{
    const Lineariser *lineariser = context;
    Expr *expr = *slot;
    if (!(expr_is_op(expr, OP_MUL) || expr_is_op(expr, OP_DIV)) || !is_shadow(expr))
        return;
    int linear = is_shadow(expr->operands[1]);
    Expr *coefficient = expr->operands[!linear];
    bool may_be_infinite =
        expr->op == OP_DIV ? coefficient->kind != EXPR_REAL
                           : expr_any(coefficient, is_temporary, NULL) ||
                                 is_hazardous(lineariser->activity, coefficient, lineariser->origin->facts);
    if (may_be_infinite)
        *slot = expr_op(expr->op == OP_MUL ? OP_STRONG_MUL : OP_STRONG_DIV, expr->type,
                        expr_convert(expr->type, expr->operands[linear]),
                        expr_convert(expr->type, coefficient), NULL);
}

static Expr *emit_shadow_value(const Lineariser *lineariser, Builder *at, Expr **slot)
{
    if (type_is_pointer((*slot)->type))
        return shadow_pointer(lineariser->shadows, *slot);
    Expr *tangent = emit_tangent(lineariser, at, slot, NULL);
    return tangent ? tangent : expr_zero((*slot)->type);
}

static bool needs_shadow_store(const Stmt *stmt)
{
    if (stmt->target->value)
        return stmt->target->value->has_shadow;
    return stmt->facts->is_active;
}

/* The same bytes of the shadow become zero: of a tangent now, and of an adjoint on the way back. */
static void linearise_erasure(const Lineariser *lineariser, Builder *at, Stmt *stmt)
{
    int first = list_length(at->block);
    emit_shadow_store(lineariser, at, stmt->target, NULL);
    FOR_EACH_STMT (added, list_of(list_at(at->block, first)))
        added->is_undo = added->kind == STMT_ASSIGN && lineariser->signature->mode == MODE_REVERSE;
    list_add(at->block, stmt);
}

static void linearise_assignment(const Lineariser *lineariser, Builder *at, Stmt *stmt)
{
    const Expr *target = stmt->target;
    const Stmt *previous = list_last(at->block);
    /* A register that is not among its own operands can be set first, and serve as the rule's result. */
    bool goes_first = target->value && !expr_mentions(stmt->value, target->var);
    if (type_is_aggregate(target->type)) {
        bool is_fresh = stmt->value->kind == EXPR_AGGREGATE && previous && previous->kind == STMT_DECLARE &&
                        previous->var == stmt_assigned(stmt);
        if (!is_fresh)
            emit_aggregate_shadow(lineariser, at, target, stmt->value);
        list_add(at->block, stmt);
        return;
    }
    Expr *shadow = type_is_pointer(target->type)
                       ? shadow_pointer(lineariser->shadows, stmt->value)
                       : emit_tangent(lineariser, at, &stmt->value, goes_first ? target : NULL);
    if (goes_first)
        list_add(at->block, stmt);
    emit_shadow_store(lineariser, at, target, shadow);
    if (!goes_first)
        list_add(at->block, stmt);
}

static bool takes_shadow(const Lineariser *lineariser, const Function *function, const Expr *entry)
{
    if (function == lineariser->signature->head)
        return signature_port(lineariser->signature, entry->var)->has_derivative;
    return entry->value && entry->value->has_shadow &&
           (type_is_pointer(entry->type) || spread_reaches(lineariser->activity->varied, entry->value->node));
}

static bool returns_shadow(const Lineariser *lineariser, const Function *function)
{
    const Expr *result = facts_of(lineariser->activity->analysis, function)->result;
    if (result && function == lineariser->signature->head)
        return signature_port(lineariser->signature, NULL)->has_derivative;
    return result && result->value && result->value->has_shadow;
}

static void pass_shadows(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const Function *callee = stmt_callee(call);
    List *arguments = list_new();
    FOR_EACH (Expr, entry, facts_of(lineariser->activity->analysis, callee)->entries) {
        Expr *argument = list_at(call->arguments, entry_index);
        g_assert(argument);
        Expr *shadow =
            takes_shadow(lineariser, callee, entry) ? emit_shadow_value(lineariser, at, &argument) : NULL;
        /* The adjoint of a value comes back through a variable's address. */
        if (shadow && lineariser->signature->mode == MODE_REVERSE && type_is_floating(shadow->type))
            shadow = expr_var(emit_linear_let(lineariser, at, entry->var->name, shadow));
        list_add(arguments, argument);
        if (shadow)
            list_add(arguments, expr_convert(shadow_type(lineariser->shadows, entry->type), shadow));
    }
    call->arguments = arguments;
}

static void linearise_call(const Lineariser *lineariser, Builder *at, Stmt *call)
{
    const Function *callee = stmt_callee(call);
    const FunctionFacts *facts = callee ? facts_of(lineariser->activity->analysis, callee) : NULL;
    CallKind kind = stmt_call_kind(call);
    bool target_has_shadow = call->target && call->target->value && call->target->value->has_shadow;
    if (kind != CALL_DEFINED && kind != CALL_UNKNOWN && (call->facts->is_active || target_has_shadow)) {
        linearise_block_call(lineariser, at, call);
        return;
    }
    if (facts && facts->is_active)
        pass_shadows(lineariser, at, call);
    list_add(at->block, call);
    if (target_has_shadow && facts && facts->is_active && returns_shadow(lineariser, callee))
        call->shadow = shadow_place(lineariser->shadows, call->target);
    else if (target_has_shadow)
        emit_shadow_store(lineariser, at, call->target, NULL);
    else if (call->target && type_is_aggregate(call->target->type) && any_has_shadow(call->target->cells))
        emit_aggregate_shadow(lineariser, at, call->target, expr_zero(call->target->type));
}

static void linearise_statement(const Lineariser *lineariser, Builder *at, Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN && erases_derivative(lineariser->activity, stmt->target, stmt->facts)) {
        linearise_erasure(lineariser, at, stmt);
        return;
    }
    if (stmt->kind == STMT_ASSIGN && needs_shadow_store(stmt)) {
        linearise_assignment(lineariser, at, stmt);
        account_for_rounding(lineariser, at, stmt);
        return;
    }
    if (calls_box(stmt)) {
        linearise_box_call(lineariser, at, stmt);
        return;
    }
    if (stmt->kind == STMT_CALL) {
        (stmt_message(stmt)   ? linearise_message
         : stmt_adopted(stmt) ? linearise_adopted_call
         : stmt->facts->ruled ? linearise_ruled_call
                              : linearise_call)(lineariser, at, stmt);
        account_for_array(lineariser, at, stmt);
        return;
    }
    if (stmt->kind == STMT_DECLARE && map_has(lineariser->shadowed, stmt->var))
        emit_declare(at, shadow_variable(lineariser->shadows, stmt->var))->value = expr_copy(stmt->value);
    if (stmt->kind == STMT_RETURN && stmt->value && returns_shadow(lineariser, lineariser->function))
        stmt->shadow = type_is_scalar(stmt->value->type) ? emit_shadow_value(lineariser, at, &stmt->value)
                                                         : shadow_place(lineariser->shadows, stmt->value);
    list_add(at->block, stmt);
}

static bool is_at_risk(const Lineariser *lineariser, const Stmt *stmt)
{
    return lineariser->signature->mode == MODE_REVERSE && stmt->facts->is_maskable && !stmt->body &&
           stmt->value && is_hazardous(lineariser->activity, stmt->value, stmt->facts);
}

static bool rewrite(Builder *at, Stmt *stmt, void *context)
{
    Lineariser *lineariser = context;
    lineariser->origin = stmt;
    bool is_strong = is_at_risk(lineariser, stmt);
    int first = list_length(at->block);
    if (lineariser->activity->analysis->has_stand_ins)
        answer_inquiries(lineariser, at, stmt);
    linearise_statement(lineariser, at, stmt);
    g_autoptr(List) added = list_on_heap();
    for (int i = first; i < list_length(at->block); i++)
        if (list_at(at->block, i) != stmt)
            list_add(added, list_at(at->block, i));
    FOR_EACH_STMT (inner, added) {
        inner->facts = stmt->facts;
        inner->is_first_store =
            stmt->is_first_store && inner->is_linear && inner->target->kind == EXPR_ELEMENT;
        if (is_strong && inner->is_linear)
            expr_walk(&inner->value, strengthen, lineariser);
    }
    if (is_strong && stmt->kind == STMT_RETURN)
        expr_walk(&stmt->shadow, strengthen, lineariser);
    return true;
}

static void find_shadowed(const Analysis *analysis, const Function *function, Map *shadowed)
{
    const FunctionFacts *facts = facts_of(analysis, function);
    FOR_EACH (Value, value, facts->values->all)
        if (value->has_shadow)
            map_add(shadowed, value->var);
    List *in_memory = list_copy(function->parameters);
    FOR_EACH (Stmt, stmt, facts->statements)
        if (stmt->kind == STMT_DECLARE)
            list_add(in_memory, stmt->var);
    FOR_EACH (Var, var, in_memory) {
        const Object *object = map_get(analysis->memory->variables, var);
        if (object && object->whole->has_shadow)
            map_add(shadowed, var);
    }
}

/* A parameter that arrives without a derivative may still gain one. */
static void add_shadow_parameters(const Lineariser *lineariser)
{
    Function *function = lineariser->function;
    Builder entry = {list_new(), function->span};
    function->parameters = list_new();
    FOR_EACH (Expr, place, facts_of(lineariser->activity->analysis, function)->entries) {
        list_add(function->parameters, place->var);
        if (takes_shadow(lineariser, function, place)) {
            list_add(function->parameters, shadow_variable(lineariser->shadows, place->var));
        } else if (map_has(lineariser->shadowed, place->var)) {
            Var *shadow = shadow_variable(lineariser->shadows, place->var);
            shadow->kind = VAR_LOCAL;
            shadow->shape = NULL;
            emit_declare(&entry, shadow);
            if (place->value)
                emit_shadow_store(lineariser, &entry, place, NULL);
        }
    }
    list_add_all(entry.block, function->body);
    function->body = entry.block;
}

void linearise(const Signature *signature, const Activity *activity, Shadows *shadows)
{
    const Analysis *analysis = activity->analysis;
    FOR_EACH (Port, port, signature->ports) {
        if (port->var && port->var->kind == VAR_GLOBAL && port->has_derivative)
            shadow_variable(shadows, port->var)->is_private &= !port->is_named;
        if (port->is_exchanged)
            shadow_exchange(shadows, port->var);
    }
    FOR_EACH (Object, object, analysis->memory->objects)
        if (object->kind == OBJECT_VARIABLE && object->var->kind == VAR_GLOBAL && object->whole->has_shadow)
            shadow_variable(shadows, object->var);
    FOR_EACH (Function, function, analysis->active) {
        g_autoptr(Map) shadowed = map_on_heap();
        find_shadowed(analysis, function, shadowed);
        Lineariser lineariser = {signature, activity, shadows, function, shadowed, NULL};
        const Stmt *last = list_last(function->body);
        if (returns_shadow(&lineariser, function) && function->result->kind == TYPE_RECORD)
            map_add(lineariser.shadowed, last->value->var);
        block_rewrite(function->body, rewrite, &lineariser);
        add_shadow_parameters(&lineariser);
        function->shadow_result =
            returns_shadow(&lineariser, function) ? shadow_type(shadows, function->result) : NULL;
    }
    FOR_EACH (Function, function, analysis->functions) {
        retype_calls(function->body);
        if (analysis->has_stand_ins || (function->file && function->file->hints) || function->stands_for)
            remove_blends(function->body);
    }
}
