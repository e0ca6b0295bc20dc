#include "dynamic/tidy/tidy.h"

typedef struct {
    Usage *usage;
    List *loops; /* that are open */
    int position;
} Survey;

int last_number(const Stmt *stmt)
{
    const Stmt *last = list_length(stmt->other) ? list_last(stmt->other) : list_last(stmt->body);
    return last ? last_number(last) : stmt->number;
}

static void note_read(Expr **slot, void *context)
{
    const Survey *survey = context;
    for (int i = 0; expr_is_op(*slot, OP_LAMBDA) && i < (*slot)->count; i++)
        survey->usage[(*slot)->operands[i]->var->number].is_pinned = true;
    if ((*slot)->kind != EXPR_VAR)
        return;
    Usage *usage = &survey->usage[(*slot)->var->number];
    usage->first_read = usage->reads++ ? usage->first_read : survey->position;
    usage->last_read = MAX(usage->last_read, survey->position);
    const Stmt *write = list_last(usage->writes);
    FOR_EACH (Stmt, loop, survey->loops)
        if (!write || write->number < loop->number)
            usage->last_read = MAX(usage->last_read, last_number(loop));
}

static void survey_block(Survey *survey, const Block *block)
{
    FOR_EACH (Stmt, stmt, block) {
        survey->position = stmt->number;
        walk_reads(stmt, note_read, survey);
        FOR_EACH_OF (Expr, root, assigned_by(stmt)) {
            Usage *usage = &survey->usage[root->var->number];
            usage->writes = usage->writes ? usage->writes : list_new();
            list_add(usage->writes, stmt);
        }
        if (stmt->kind == STMT_LOOP)
            list_add(survey->loops, stmt);
        survey_block(survey, stmt->body);
        survey_block(survey, stmt->other);
        if (stmt->kind == STMT_LOOP)
            list_pop(survey->loops);
    }
}

Usage *survey_usage(const Routine *routine)
{
    const List *variables = number_variables(routine);
    Survey survey = {NEW_ARRAY(Usage, list_length(variables)), list_new()};
    FOR_EACH_OF (Stmt, stmt, block_flatten(routine->body))
        stmt->number = stmt_index;
    survey_block(&survey, routine->body);
    FOR_EACH (Var, var, variables)
        survey.usage[var_index].is_pinned |= var->kind == VAR_GLOBAL;
    FOR_EACH_OF (List, named, LIST(routine->parameters, routine->results))
        FOR_EACH (Var, var, named)
            survey.usage[var->number].is_pinned = true;
    return survey.usage;
}
