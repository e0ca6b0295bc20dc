/* Inlines small routines where they are called repeatedly. A call hides its inside from the
 * caller's storage planner, and stops a loop from being vectorised. */
#include "base/explanations.h"
#include "prepare/prepare.h"

enum { LARGEST_INLINED = 200, LARGEST_PASSIVE = 12, LARGEST_CALLER = 5000, LARGEST_WITH_LOOPS = 600 };

typedef struct {
    const Analysis *analysis;
    const Function *caller;
    bool is_for_reverse;
    int size;
} Inlining;

/* An expression that means the same wherever the callee uses it. */
static bool is_fixed(const Expr *argument)
{
    if (argument->kind == EXPR_VAR)
        return argument->value != NULL;
    if (argument->kind != EXPR_ADDRESS)
        return argument->count == 0;
    const Expr *place = argument->operands[0];
    for (; place->kind != EXPR_VAR; place = place->operands[0]) {
        if (place->kind == EXPR_ELEMENT && place->operands[1]->kind != EXPR_INTEGER)
            return false;
        if (type_is_pointer(place->operands[0]->type))
            return is_fixed(place->operands[0]);
    }
    return true;
}

static Block *instantiate(const Stmt *call, Function *callee)
{
    Builder at = {list_new(), call->span};
    Function *copy = function_copy(callee);
    List *assigned = assigned_variables(&(Stmt){.kind = STMT_BLOCK, .body = copy->body});
    Map *addressed = addressed_variables(copy->body);
    Map *replacements = map_new();
    FOR_EACH (Var, parameter, copy->parameters) {
        Expr *argument = expr_copy(list_at(call->arguments, parameter_index));
        bool is_kept = type_is_scalar(parameter->type) && !list_has(assigned, parameter) &&
                       !map_has(addressed, parameter);
        map_put(replacements, parameter,
                is_kept && is_fixed(argument) ? argument
                                              : expr_var(emit_let(&at, parameter->name, argument)));
    }
    block_substitute(copy->body, replacements);
    FOR_EACH_STMT (stmt, copy->body)
        if (stmt->kind == STMT_DECLARE && stmt->value)
            stmt->var->is_scratch = true;
    Var *result = call->target
                      ? var_new(arena_format("%s_value", callee->name), type_unqualified(callee->result))
                      : NULL;
    if (result)
        emit_declare(&at, result);
    returns_to_breaks(copy->body, result);
    flatten_blocks(copy->body);
    list_add_all(at.block, copy->body);
    if (result)
        emit_assign(&at, expr_copy(call->target), expr_var(result));
    return at.block;
}

/* Only a module with derivatives is copied, and can then show what it hides. Its private state stays there.
 */
static bool may_be_hidden(const Expr *node, const void *facts)
{
    bool is_global = node->kind == EXPR_VAR && node->var->kind == VAR_GLOBAL;
    if (((const FunctionFacts *)facts)->is_active)
        return is_global && node->var->is_private && !type_is_const(node->var->type);
    return (is_global && node->var->is_private) || node->kind == EXPR_FIELD;
}

/* No variable can hold the address of text or of an owner, so an owner must be one that can be named. */
static bool can_move(const Stmt *call, const FunctionFacts *facts, const Function *caller)
{
    const Function *callee = stmt_callee(call);
    FOR_EACH (Var, parameter, callee->parameters) {
        const Expr *argument = call_argument(call, parameter_index);
        bool is_named = argument->kind == EXPR_ADDRESS && argument->operands[0]->kind == EXPR_VAR &&
                        !parameter->is_optional;
        if (type_is_pointer(parameter->type) &&
            (parameter->type->element->is_verbatim || (type_is_owner(parameter->type->element) && !is_named)))
            return false;
    }
    if (!callee->module || callee->module == caller->module)
        return true;
    FOR_EACH_STMT (stmt, callee->body)
        if (expr_any(stmt->value, may_be_hidden, facts) || expr_any(stmt->target, may_be_hidden, facts) ||
            stmt->kind == STMT_CALL)
            return false;
    return !callee->module->parent;
}

bool can_inline(const Analysis *analysis, const Stmt *call, const Function *caller)
{
    const Function *callee = stmt_callee(call);
    const FunctionFacts *facts = callee ? facts_of(analysis, callee) : NULL;
    return facts && !callee->is_variadic && callee->file == caller->file && can_move(call, facts, caller);
}

Block *inlined_call(const Stmt *call)
{
    return instantiate(call, stmt_callee(call));
}

static bool has_counted_loop(const Function *function)
{
    FOR_EACH_STMT (stmt, function->body)
        if (stmt->kind == STMT_FOR)
            return true;
    return false;
}

static bool is_candidate(const Inlining *inlining, const Stmt *call)
{
    const Function *callee = stmt_callee(call);
    const FunctionFacts *facts = callee ? facts_of(inlining->analysis, callee) : NULL;
    if (!facts || callee == inlining->caller || !call->facts || callee->is_variadic || call->is_frozen ||
        (callee->stays_whole && callee->stands_for) || inlining->size > LARGEST_CALLER)
        return false;
    /* A loop's sweeps can be fused only in the head. */
    if (!call->facts->is_repeated && !(inlining->is_for_reverse && facts->is_active &&
                                       inlining->size < LARGEST_WITH_LOOPS && has_counted_loop(callee)))
        return false;
    /* Another file's private state must stay there, and a tangent that others could call must exist. */
    if (callee->file != inlining->caller->file || (!inlining->is_for_reverse && !callee->is_private))
        return false;
    return block_size(callee->body) <= (facts->is_active ? LARGEST_INLINED : LARGEST_PASSIVE) &&
           can_move(call, facts, inlining->caller);
}

static bool is_simple(const Block *block, bool may_loop)
{
    FOR_EACH_STMT (stmt, block)
        if ((!may_loop && (stmt_is_loop(stmt) || (stmt->kind == STMT_DECLARE && stmt->value))) ||
            stmt_call_kind(stmt) == CALL_DEFINED || stmt_call_kind(stmt) == CALL_ALLOCATE_LOCAL ||
            stmt_call_kind(stmt) >= CALL_VA_START)
            return false;
    return true;
}

static bool leave_call(const Inlining *inlining, const Stmt *call, const char *reason)
{
    const Function *callee = stmt_callee(call);
    const FunctionFacts *facts = callee ? facts_of(inlining->analysis, callee) : NULL;
    if (facts && facts->is_active && call->facts && call->facts->is_repeated && callee != inlining->caller)
        explain(call->span, "'%s' is not inlined: %s", callee->name, reason);
    return false;
}

static bool inline_call(Builder *at, Stmt *call, void *context)
{
    Inlining *inlining = context;
    if (!is_candidate(inlining, call))
        return leave_call(inlining, call,
                          "it or its caller is too large, or it must stay in its own file or module");
    Block *body = instantiate(call, stmt_callee(call));
    unroll_small_loops(body, true);
    int size = block_size(body);
    /* With its loops, it pays only in a kernel that is small enough to be optimised whole. */
    if (!is_simple(body, inlining->size + size <= LARGEST_WITH_LOOPS) || size > 2 * LARGEST_INLINED)
        return leave_call(inlining, call, "it makes calls, or its loops would make its caller too large");
    inlining->size += size;
    explain(call->span, "'%s' is inlined", stmt_callee(call)->name);
    list_add_all(at->block, body);
    return true;
}

void inline_small_calls(const Analysis *analysis, Function *function, bool is_for_reverse)
{
    Inlining inlining = {analysis, function, is_for_reverse, block_size(function->body)};
    block_rewrite(function->body, inline_call, &inlining);
}
