#include "rules/mpi.h"

#include "analysis/messages.h"

/* Only the runtime knows the extents. It can save what a call receives over, so this guesses the cost. */
static bool extent(const RuledCall *ruled, int index, Runs *runs)
{
    Expr *one = expr_integer(&type_int, 1);
    *runs = (Runs){expr_integer(&type_int, GUESSED_TRIPS), one, one};
    return ruled->is_followed && index == buffer_position(ruled->rule->message, true);
}

static const CallRule *rule_for(const MessageRoutine *routine)
{
    Map *rules = map_cache(routine);
    if (map_has(rules, routine))
        return map_get(rules, routine);
    int count = message_arity(routine);
    CallRule *rule = NEW(CallRule, routine->name, count, count, NEW_ARRAY(RuleOperand, count),
                         .extent = extent, .message = routine);
    for (int i = 0; i < count; i++) {
        ArgumentKind kind = routine->arguments[i].kind;
        bool is_read = kind >= ARGUMENT_BUFFER || kind == ARGUMENT_FREED ||
                       (kind == ARGUMENT_REQUESTS && routine->action > ACTION_PROBE);
        rule->operands[i] = (RuleOperand){routine->arguments[i].keyword, NULL, is_address_kind(kind), is_read,
                                          kind <= ARGUMENT_BUFFER};
    }
    map_put(rules, routine, rule);
    return rule;
}

/* The runtime's routine for C takes the types that the program's own header gives. */
static Function *runtime_form(const MessageRoutine *routine, const Stmt *call)
{
    Map *forms = map_cache(rule_for(routine));
    if (map_has(forms, routine))
        return map_get(forms, routine);
    List *parameters = list_new();
    FOR_EACH (Expr, argument, call->arguments)
        list_add(
            parameters,
            NEW(Var, routine->arguments[argument_index].keyword,
                routine->arguments[argument_index].kind == ARGUMENT_SENT
                    ? type_pointer(type_qualified(&type_void, QUALIFIER_CONST))
                    : type_unqualified(((Var *)list_at(stmt_callee(call)->parameters, argument_index))->type),
                VAR_PARAMETER));
    list_add(parameters, NEW(Var, "how", &type_int, VAR_PARAMETER));
    Function *form = NEW(Function, message_runtime_name(routine, false), &type_int, list_lasting(parameters),
                         .rule = rule_for(routine));
    map_put(forms, routine, form);
    return form;
}

void add_to_how(Stmt *call, int how)
{
    const CallRule *rule = stmt_callee(call)->rule;
    how |= message_how(call);
    if (list_length(call->arguments) == rule->arguments)
        call->value = expr_function(runtime_form(rule->message, call));
    list_truncate(call->arguments, rule->arguments);
    list_add(call->arguments, expr_integer(&type_int, how));
}

static bool fits(const MessageRoutine *routine, const List *parameters)
{
    for (int i = 0; i < message_arity(routine); i++) {
        ArgumentKind kind = routine->arguments[i].kind;
        const Type *type = ((const Var *)list_at(parameters, i))->type;
        if (is_address_kind(kind) ? !type_is_data_pointer(type) : !type_is_scalar(type))
            return false;
        /* Adjoinable MPI may have requests of its own. */
        if (kind == ARGUMENT_REQUESTS && type->element->kind == TYPE_RECORD)
            return false;
    }
    return true;
}

static void attach(Stmt *call, const MessageRoutine *routine)
{
    Function *callee = stmt_callee(call);
    bool is_adjoinable = g_ascii_strncasecmp(callee->name, "ampi_", sizeof "ampi") == 0;
    int count = message_arity(routine) + g_str_has_prefix(callee->name, "adjoin_");
    int pairing = is_adjoinable && list_length(call->arguments) == count + 1 ? pairing_position(routine) : -1;
    List *parameters = list_copy(callee->parameters);
    if (pairing >= 0 && pairing < list_length(parameters))
        list_remove_at(parameters, pairing);
    if (list_length(parameters) != count || callee->is_variadic || !fits(routine, parameters) ||
        !type_same(callee->result, &type_int))
        return;
    if (!is_adjoinable) {
        callee->rule = rule_for(routine);
        return;
    }
    if (pairing >= 0)
        list_remove_at(call->arguments, pairing);
    call->value =
        expr_function(NEW(Function, callee->name, &type_int, parameters, .rule = rule_for(routine)));
    add_to_how(call, 0);
}

void attach_mpi_rules(const Program *program)
{
    FOR_EACH (Function, function, program->functions)
        FOR_EACH_STMT (call, function->body) {
            const Function *callee = stmt_callee(call);
            const MessageRoutine *routine = message_routine(mpi_routine_stem(callee));
            /* Fortran's front end has turned the calls that it can into those of the runtime. */
            if (routine && !callee->interface && !callee->verbatim)
                attach(call, routine);
        }
}
