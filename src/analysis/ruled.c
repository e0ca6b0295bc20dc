#include "analysis/ruled.h"

static bool is_of_type(const Type *given, const Type *wanted)
{
    if (!wanted)
        return true;
    return type_is_integral(wanted) ? given->kind == TYPE_INTEGER && given->bytes == wanted->bytes
                                    : type_same(given, wanted);
}

static bool leads_to(const RuleOperand *operand, const Type *pointer)
{
    return type_is_data_pointer(pointer) && !type_is_described(pointer) &&
           pointer->element->kind != TYPE_VOID &&
           is_of_type(operand->is_array ? type_innermost(pointer->element) : pointer->element, operand->type);
}

Expr *operand_pointer(const RuleOperand *operand, const Expr *argument)
{
    if (leads_to(operand, argument->type))
        return (Expr *)argument;
    if (leads_to(operand, expr_uncast(argument)->type))
        return expr_uncast(argument);
    bool takes_any = operand->is_array && (!operand->type || expr_is_number(expr_uncast(argument), 0));
    return takes_any && type_is_data_pointer(argument->type) ? (Expr *)argument : NULL;
}

static bool fits(const RuleOperand *operand, const Expr *argument)
{
    if (type_is_pointer(argument->type))
        return operand_pointer(operand, argument) != NULL;
    return !operand->is_array && !operand->is_written && type_is_scalar(argument->type) &&
           is_of_type(argument->type, operand->type);
}

const CallRule *call_rule(const Stmt *stmt)
{
    /* C that declares no prototype calls through a conversion. */
    const Expr *callee = stmt->kind == STMT_CALL ? expr_uncast(stmt->value) : NULL;
    const CallRule *rule = callee && callee->kind == EXPR_FUNCTION ? callee->function->rule : NULL;
    if (!rule || list_length(stmt->arguments) < rule->arguments)
        return NULL;
    if (rule->message)
        return stmt_callee(stmt) ? rule : NULL;
    if (rule->solve)
        return rule;
    for (int i = 0; i < rule->arguments; i++)
        if (!fits(&rule->operands[i], call_argument(stmt, i)))
            return NULL;
    const Type *result = rule->count > rule->arguments ? rule->operands[rule->arguments].type : NULL;
    bool gives_real = stmt->target && stmt->target->type->kind == TYPE_REAL;
    return !stmt->target || gives_real == (result && type_is_floating(result)) ? rule : NULL;
}

int ruled_rank(const Function *callee, int position)
{
    if (!callee->rule || position >= callee->rule->arguments)
        return -1;
    return callee->rule->operands[position].is_array && !callee->rule->operands[position].is_lone;
}

static const Type *number_type(const RuleOperand *operand, const Expr *argument)
{
    const Type *held = type_innermost(operand_pointer(operand, argument)->type->element);
    return operand->type ? operand->type : held->kind == TYPE_VOID ? &type_char : type_unqualified(held);
}

static RuledCall *ruled_call_new(const Stmt *call)
{
    const CallRule *rule = call_rule(call);
    RuledCall *ruled = SCRATCH(RuledCall, rule, SCRATCH_ARRAY(OperandUse, rule->count));
    FOR_EACH_USE (use, ruled) {
        const RuleOperand *operand = &rule->operands[use_index];
        Expr *given = use_index < rule->arguments ? call_argument(call, use_index) : call->target;
        use->place = given && type_is_pointer(given->type)
                         ? expr_var(var_new(operand->name, number_type(operand, given)))
                         : given;
    }
    return ruled;
}

/* An array that starts at a lone field runs on into the next. */
const CellSet *operand_cells(Solver *solver, bool is_array, Expr *argument, const Type *type)
{
    const CellSet *positions = solver_evaluate(solver, argument);
    FOR_EACH_CELL (target, is_array ? positions : NULL) {
        const Cell *position = position_current(target);
        position->object->is_subscripted |= !position->field;
        if (position->field && position->field->type->kind != TYPE_ARRAY && !position->is_merged &&
            !expr_uncast(argument)->type->rank)
            position_merge_object(solver->memory, position);
    }
    return solver_cells(solver, positions, type);
}

void solve_ruled_call(Solver *solver, Stmt *call)
{
    StmtFacts *facts = call->facts;
    if (call_rule(call)->solve) {
        call_rule(call)->solve(solver, call);
        return;
    }
    if (!facts->ruled) {
        facts->ruled = ruled_call_new(call);
        facts->callees = list_of(expr_uncast(call->value)->function);
        facts->moves = list_new();
    }
    const RuledCall *ruled = facts->ruled;
    facts->reads = facts->writes = NULL;
    FOR_EACH_USE (use, ruled) {
        const RuleOperand *operand = &ruled->rule->operands[use_index];
        Expr *argument = use_index < ruled->rule->arguments ? call_argument(call, use_index) : NULL;
        if (argument && type_is_pointer(argument->type)) {
            use->place->cells = operand_cells(solver, operand->is_array, argument, use->place->type);
            facts->reads = cells_union(facts->reads, operand->is_read ? use->place->cells : NULL);
            facts->writes = cells_union(facts->writes, operand->is_written ? use->place->cells : NULL);
        }
        for (int source = 0; use->place && source < ruled->rule->arguments; source++)
            if (operand->sources >> source & 1)
                list_add(facts->moves, SCRATCH(Move, use->place, ruled->uses[source].place));
    }
    solver_store(solver, facts->writes, NULL);
    if (call->target)
        solver_assign(solver, call->target, NULL);
}

static bool is_wanted(const Activity *activity, const Expr *place, const StmtFacts *when, bool is_varied)
{
    if (!place || !when->is_active)
        return false;
    return place->value ? place->value->has_shadow && is_varied
                        : is_active_store(activity, place->cells, when, is_varied);
}

void settle_uses(const Activity *activity, const Stmt *call)
{
    const RuledCall *ruled = call->facts->ruled;
    const RuleOperand *operands = ruled->rule->operands;
    if (ruled->rule->solve)
        return;
    unsigned varied = 0;
    unsigned derived = 0;
    FOR_EACH_USE (use, ruled)
        if (operands[use_index].is_read && is_active_expr(activity, use->place, call->facts))
            varied |= 1U << use_index;
    FOR_EACH_USE (use, ruled) {
        unsigned sources = operands[use_index].sources;
        use->is_wanted = sources && is_wanted(activity, use->place, call->facts, sources & varied);
        derived |= use->is_wanted ? 1U << use_index | (sources & varied) : 0;
    }
    FOR_EACH_USE (use, ruled)
        use->has_derivative = derived >> use_index & 1;
    FOR_EACH (RuleNeed, need, ruled->rule->needs) {
        OperandUse *use = &ruled->uses[need->operand];
        if (!ruled->uses[need->output].is_wanted || (need->if_any && !(need->if_any & derived)))
            continue;
        if (need->is_on_exit || !operands[need->operand].is_written)
            use->is_needed_on_exit = true;
        else
            use->is_needed_on_entry = true;
    }
}
