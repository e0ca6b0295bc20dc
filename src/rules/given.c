/* Chooses among the rules that a routine has under Clad's conventions: see ir/given_rules.h.
 *
 * Each mode takes its own. A tangent serves reverse mode too; an adjoint serves forward mode only for a
 * routine without a body.
 */
#include "prepare/hints.h"
#include "rules/own.h"

typedef struct {
    Program *program;
    Function *routine;
    const Request *request;
    List *made;
    const OwnRule *chosen;
} Choice;

/* NULL if there is none. */
static OwnRule *rule_of(Function *routine, GivenKind kind)
{
    const GivenRule *given = &routine->adapters->of[kind].given;
    Function *adapter = routine->adapters->of[kind].adapter;
    if (!adapter)
        return NULL;
    OwnRule *rule = NEW(OwnRule, routine, adapter, list_new(), routine->adapters->of[kind].span,
                        kind == GIVEN_ADJOINT ? RULE_ADJOINT : RULE_GIVEN);
    for (int position = 0; position < list_length(adapter->parameters);) {
        bool is_paired = given->is_paired[list_length(rule->pairings)];
        list_add(rule->pairings, NEW(Pairing, position, is_paired ? position + 1 : -1));
        position += 1 + is_paired;
    }
    rule->result = list_at(rule->pairings, given->result);
    return rule;
}

static bool report_unusable(const Function *routine, Diagnostics *diags)
{
    int errors = diags->errors;
    for (GivenKind kind = 0; kind < GIVEN_KINDS; kind++) {
        const GivenRule *given = &routine->adapters->of[kind].given;
        const Function *adapter = routine->adapters->of[kind].adapter;
        diag_kept(diags, adapter ? adapter->unreadable : NULL);
        if (!given->wanted)
            continue;
        diag_error(diags, routine->adapters->of[kind].span,
                   "'%s' does not have the signature of a rule for '%s'", given->name,
                   routine->qualified_name);
        diag_help(diags, "declare it as %s", given->wanted);
    }
    return diags->errors > errors;
}

/* The shadow of an address is found from the address, so one that is new would have no derivatives. */
static bool returns_new_memory(Program *program, const OwnRule *rule)
{
    if (!type_is_data_pointer(rule->tangent->result) || rule->routine->result->element->kind == TYPE_VOID)
        return type_is_data_pointer(rule->tangent->result);
    const Study *study = study_tangent(program, rule);
    FOR_EACH_CELL (target, pointer_targets(facts_of(study->activity->analysis, study->copy)->result))
        if (target->object->kind == OBJECT_HEAP)
            return true;
    return false;
}

static Function *by_tangent(Choice *choice, GivenKind kind, Diagnostics *diags)
{
    const OwnRule *rule = choice->chosen = rule_of(choice->routine, kind);
    if (!returns_new_memory(choice->program, rule))
        return make_stand_in(choice->program, rule, choice->request, choice->made, diags);
    diag_error(diags, rule->span, "cannot use '%s': it returns memory that is not an argument's",
               rule->tangent->name);
    diag_help(diags, "remove it, and let adjoin read the function; or have the caller allocate the result");
    return NULL;
}

static Function *by_adjoint(Choice *choice, Diagnostics *diags)
{
    Function *primal = choice->routine;
    /* A frozen call would return an address without its shadow. */
    if (rule_of(primal, GIVEN_ADDRESS))
        primal = by_tangent(choice, GIVEN_ADDRESS, diags);
    else if (type_is_data_pointer(primal->result) && primal->body)
        primal = frozen_routine(choice->program, primal);
    choice->chosen = rule_of(choice->routine, GIVEN_ADJOINT);
    return primal ? make_rows(choice->program, choice->chosen, primal, choice->request, choice->made, diags)
                  : NULL;
}

/* Whether a rule that only gives an address is all that is needed. */
static bool writes_no_reals(Program *program, const OwnRule *rule)
{
    const Study *study = study_tangent(program, rule);
    FOR_EACH (Pairing, pairing, rule->pairings)
        if (study_writes(study, pairing->value))
            return false;
    return true;
}

static Function *choose(Choice *choice, Diagnostics *diags)
{
    Function *routine = choice->routine;
    const OwnRule *tangent = rule_of(routine, GIVEN_TANGENT), *address = rule_of(routine, GIVEN_ADDRESS);
    if (choice->request->mode == MODE_TANGENT && (tangent || routine->body))
        return tangent ? by_tangent(choice, GIVEN_TANGENT, diags) : NULL;
    if (rule_of(routine, GIVEN_ADJOINT)) {
        Diagnostics *faults = tangent ? diagnostics_new() : diags;
        Function *stand_in = by_adjoint(choice, faults);
        if (stand_in || !tangent)
            return stand_in;
        diag_warning(diags, faults->latest->span, "%s", faults->latest->cause);
        diag_help(diags, "'%s' serves in its place, so it can be removed", tangent->tangent->name);
    } else if (address && writes_no_reals(choice->program, address)) {
        return by_tangent(choice, GIVEN_ADDRESS, diags);
    }
    return tangent ? by_tangent(choice, GIVEN_TANGENT, diags) : NULL;
}

Function *stand_in_by_adapters(Program *program, Function *routine, const Request *request, List *made,
                               const OwnRule **chosen, Diagnostics *diags)
{
    Choice choice = {program, routine, request, made};
    Function *stand_in = report_unusable(routine, diags) ? NULL : choose(&choice, diags);
    *chosen = choice.chosen;
    return stand_in;
}
