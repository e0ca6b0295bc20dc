#include "print/c/usage.h"

typedef struct {
    Usage *usage;
    Map *defined;
    const Block *block;
    const Stmt *stmt;
    int position;
    const Var *assigned; /* by the current statement, wholly or in part */
    List *trail;         /* of VarUsage: those that are set, in the order that they became so */
} Survey;

VarUsage *usage_of(const Usage *usage, const Var *var)
{
    VarUsage *found = map_get(usage->variables, var);
    if (!found) {
        found = NEW(VarUsage, 0);
        map_put(usage->variables, var, found);
        if (var->kind == VAR_GLOBAL)
            list_add(usage->globals, var);
    }
    return found;
}

ConstructUsage *usage_of_construct(const Usage *usage, const Stmt *construct)
{
    if (!map_has(usage->constructs, construct))
        map_put(usage->constructs, construct, NEW(ConstructUsage, 0));
    return map_get(usage->constructs, construct);
}

static void set(Survey *survey, VarUsage *var)
{
    if (!var->is_set)
        list_add(survey->trail, var);
    var->is_set = true;
}

/* Shortens the trail. Unless `undone` is NULL, it receives what is no longer set. */
static void undo(Survey *survey, int length, List *undone)
{
    for (int i = length; i < list_length(survey->trail); i++) {
        VarUsage *var = list_at(survey->trail, i);
        var->is_set = false;
        if (undone)
            list_add(undone, var);
    }
    list_truncate(survey->trail, length);
}

static void note_mention(Expr **slot, void *context)
{
    Survey *survey = context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VAR) {
        VarUsage *var = usage_of(survey->usage, expr->var);
        if (!var->last_mentioned_at && var->block == survey->block)
            var->first_use = survey->stmt;
        var->last_mentioned_at = survey->position;
        var->reads += expr->var != survey->assigned;
    } else if (expr->kind == EXPR_ADDRESS && place_variable(expr->operands[0])) {
        VarUsage *var = usage_of(survey->usage, place_variable(expr->operands[0]));
        var->is_addressed = true;
        set(survey, var);
    }
}

static void note_read(Expr **slot, void *context)
{
    const Survey *survey = context;
    if ((*slot)->kind == EXPR_VAR) {
        VarUsage *var = usage_of(survey->usage, (*slot)->var);
        var->may_be_read_unset |= !var->is_set;
    }
}

static void survey_operands(Survey *survey, Stmt *stmt)
{
    const Var *assigned = stmt->target ? place_variable(stmt->target) : NULL;
    survey->assigned = assigned;
    stmt_walk_reads(stmt, note_read, survey);
    stmt_walk(stmt, note_mention, survey);
    if (assigned) {
        usage_of(survey->usage, assigned)->assignments++;
        set(survey, usage_of(survey->usage, assigned));
    }
    if (!stmt->var)
        return;
    VarUsage *declared = usage_of(survey->usage, stmt->var);
    declared->declared_at = survey->position;
    declared->declaration = stmt;
    declared->block = survey->block;
    if (stmt->kind == STMT_FOR)
        set(survey, declared);
}

/* These return whether control can come out at the end. */
static bool survey_statement(Survey *survey, const Block *block, Stmt *stmt);

static bool survey_block(Survey *survey, const Block *block)
{
    bool can_end = true;
    FOR_EACH (Stmt, stmt, block)
        can_end &= survey_statement(survey, block, stmt);
    return can_end;
}

static bool survey_branches(Survey *survey, const Stmt *branch)
{
    int before = list_length(survey->trail);
    List *set_by_body = list_on_heap();
    bool body_ends = survey_block(survey, branch->body);
    undo(survey, before, set_by_body);
    bool other_ends = survey_block(survey, branch->other);
    if (body_ends) {
        for (int i = list_length(set_by_body) - 1; other_ends && i >= 0; i--)
            if (!((VarUsage *)list_at(set_by_body, i))->is_set)
                list_remove_at(set_by_body, i);
        undo(survey, before, NULL);
        FOR_EACH (VarUsage, var, set_by_body)
            set(survey, var);
    }
    list_free(set_by_body);
    return body_ends || other_ends;
}

/* What a construct sets counts afterwards only if no path out of it can skip that. */
static bool survey_construct(Survey *survey, const Stmt *stmt)
{
    ConstructUsage *construct = usage_of_construct(survey->usage, stmt);
    construct->first = survey->position;
    int before = list_length(survey->trail), certain = before;
    bool can_end = true;
    FOR_EACH (Stmt, inner, stmt->body) {
        can_end &= survey_statement(survey, stmt->body, inner);
        if (!construct->is_left && !construct->is_continued)
            certain = list_length(survey->trail);
    }
    if (construct->is_continued)
        undo(survey, certain, NULL);
    survey_block(survey, stmt->other);
    construct->last = survey->position;
    undo(survey, stmt->value ? before : certain, NULL);
    return construct->is_left || (stmt->kind == STMT_BLOCK ? can_end : stmt->value != NULL);
}

static bool survey_statement(Survey *survey, const Block *block, Stmt *stmt)
{
    survey->position++;
    survey->block = block;
    survey->stmt = stmt;
    survey_operands(survey, stmt);
    const Function *callee = stmt_callee(stmt);
    switch (stmt->kind) {
    case STMT_IF:
        return survey_branches(survey, stmt);
    case STMT_LOOP:
    case STMT_FOR:
    case STMT_BLOCK:
        return survey_construct(survey, stmt);
    case STMT_BREAK:
        usage_of_construct(survey->usage, stmt->construct)->is_left = true;
        return false;
    case STMT_CONTINUE:
        usage_of_construct(survey->usage, stmt->construct)->is_continued = true;
        return false;
    case STMT_RETURN:
        return false;
    default:
        return !callee || !callee->is_noreturn || map_has(survey->defined, callee);
    }
}

Usage *usage_survey(const Function *function, Map *defined)
{
    Usage *usage = NEW(Usage, .variables = map_new(), .constructs = map_new(), .globals = list_new());
    Survey survey = {.usage = usage, .defined = defined, .trail = list_new()};
    usage->can_reach_end = survey_block(&survey, map_has(defined, function) ? function->body : NULL);
    return usage;
}
