/* Finds local variables that are certain to be read before anything has been assigned to them. */
#include "checks/checks.h"

typedef struct {
    const Analysis *analysis;
    Diagnostics *diags;
    int *first_writes; /* by the id of a position: the earliest time at which it may be written */
    Map *reported;     /* variables */
    const Stmt *stmt;
} Checker;

static void note_writes(const Checker *checker, const CellSet *cells, const StmtFacts *when)
{
    FOR_EACH_CELL (cell, cells) {
        int *first = &checker->first_writes[cell->object->whole->id];
        *first = MIN(*first, when->earliest);
    }
}

static void find_first_writes(const Checker *checker)
{
    const Analysis *analysis = checker->analysis;
    for (int i = 0; i < list_length(analysis->memory->cells); i++)
        checker->first_writes[i] = TIME_EXIT;
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt, facts_of(analysis, function)->statements) {
            const StmtFacts *facts = stmt->facts;
            note_writes(checker, stmt->target && !stmt->target->value ? stmt->target->cells : NULL, facts);
            note_writes(checker, facts->writes, facts);
            note_writes(checker, facts->callbacks ? facts->clobbers : NULL, facts);
            FOR_EACH (Copy, copy, facts->copies)
                note_writes(checker, copy->to, facts);
        }
}

/* Whether the statement runs on the first trip of a loop around it, if any trip is made. */
static bool is_on_every_trip(const Stmt *stmt, const Stmt *loop)
{
    const Stmt *parent = stmt->facts->parent;
    while (parent && parent != loop &&
           (parent->kind == STMT_FOR || (parent->kind != STMT_IF && !parent->value)))
        parent = parent->facts->parent;
    if (!parent || parent != loop)
        return false;
    /* The first trip may skip the rest. */
    FOR_EACH_STMT (earlier, loop->body) {
        if (earlier == stmt)
            return true;
        if (earlier->kind == STMT_CONTINUE || (earlier->kind == STMT_BREAK && earlier->construct != loop))
            return false;
    }
    return true;
}

static bool is_unassigned(const Value *value, const Stmt *reader)
{
    if (value->kind != VALUE_CARRIED)
        return value->kind == VALUE_UNDEFINED;
    return list_length(value->operands) && is_unassigned(list_at(value->operands, 0), value->stmt) &&
           is_on_every_trip(reader, value->stmt);
}

static bool is_empty(const Type *type)
{
    return type->kind == TYPE_ARRAY && type->length == 0;
}

/* The variable that a place in memory is certain to be part of, if nothing can have written that yet. */
static const Var *unwritten_variable(const Checker *checker, const Expr *place)
{
    const Object *object =
        place->cells && type_is_scalar(place->type) ? place->cells->cells[0]->object : NULL;
    FOR_EACH_CELL (cell, object ? place->cells : NULL)
        if (cell->object != object)
            return NULL;
    bool is_local = object && object->kind == OBJECT_VARIABLE && object->var->kind == VAR_LOCAL &&
                    !object->is_exposed && !is_empty(object->var->type) &&
                    !(object->var->type->qualifiers & QUALIFIER_VOLATILE);
    return is_local && checker->first_writes[object->whole->id] >= checker->stmt->facts->latest ? object->var
                                                                                                : NULL;
}

static void check_read(Expr **slot, void *context)
{
    const Checker *checker = context;
    const Expr *place = *slot;
    const Var *var = !place->value                                ? unwritten_variable(checker, place)
                     : is_unassigned(place->value, checker->stmt) ? place->var
                                                                  : NULL;
    if (!var || !var->span.line || !map_add(checker->reported, var))
        return;
    diag_warning(checker->diags, checker->stmt->span, "'%s' is used before it is given a value", var->name);
    diag_help(checker->diags, "assign to it first; to keep a value between calls, declare it %s",
              checker->stmt->facts->function->file && checker->stmt->facts->function->file->form != SOURCE_C
                  ? "SAVE"
                  : "static");
    diag_code(checker->diags, "DF03", checker->stmt->facts->function->name);
}

static void check_statement(Checker *checker, Stmt *stmt)
{
    const FunctionFacts *callee = stmt_callee(stmt) ? facts_of(checker->analysis, stmt_callee(stmt)) : NULL;
    checker->stmt = stmt;
    /* An argument is often there only to fill a place, and a front end may copy it for the call. */
    bool is_copy = stmt_assigned(stmt) && !stmt_assigned(stmt)->span.line && stmt->kind == STMT_ASSIGN &&
                   expr_is_place(stmt->value);
    /* Of the old value, DO-NOT-DIFF uses only the derivative. */
    if (stmt->kind == STMT_ASSIGN && expr_is_op(stmt->value, OP_BLEND))
        expr_walk_reads(&stmt->value->operands[0], check_read, checker);
    else if (stmt->kind != STMT_CALL && !is_copy)
        stmt_walk_reads(stmt, check_read, checker);
    FOR_EACH (Expr, argument, stmt->arguments) {
        const Expr *entry = callee ? list_at(callee->entries, argument_index) : NULL;
        bool is_used = false;
        if (entry && entry->value && argument->value && is_unassigned(argument->value, stmt))
            FOR_EACH (Stmt, inner, stmt_callee(stmt)->body)
                is_used |= inner->kind != STMT_CALL && expr_mentions(inner->value, entry->var);
        if (is_used || !expr_is_place(argument))
            expr_walk_reads(&argument, check_read, checker);
    }
}

void check_assignment_before_use(const Analysis *analysis, Diagnostics *diags)
{
    g_autofree int *first_writes = g_new(int, (gsize)list_length(analysis->memory->cells) + 1);
    g_autoptr(Map) reported = map_on_heap();
    Checker checker = {analysis, diags, first_writes, reported};
    find_first_writes(&checker);
    FOR_EACH (Function, function, analysis->functions)
        FOR_EACH (Stmt, stmt,
                  function->stands_for || facts_of(analysis, function)->is_callback
                      ? NULL
                      : facts_of(analysis, function)->statements)
            check_statement(&checker, stmt);
}
