/* What a procedure or a definition mentions, and so must be able to name. */
#include "lower/fortran/link/linker.h"
#include "lower/fortran/subset/subset.h"

typedef struct {
    const Linker *linker;
    Survey *survey;
    Map *seen;
    const Expr *callee; /* of the current statement */
} Surveyor;

/* Whether it is an external function whose result has a shape that no interface body of ours can declare. */
static bool has_unspoken_result(const Function *function)
{
    const Var *result = function->interface && !function->module ? result_parameter(function) : NULL;
    return result && result->type->bounds && !result->shape;
}

bool is_unnamed(const Linker *linker, const Function *function)
{
    return function->body && !function->is_library &&
           (!map_has(linker->passages, function) || has_unspoken_result(function));
}

bool is_local_state(const Var *global)
{
    return !global->is_linear && !global->block &&
           (global->enclosing || (global->is_private && !global->module));
}

const char *overlay_start(const Linker *linker, const Var *global)
{
    const Home *home = global->is_linear ? NULL : home_of(linker, global->module);
    return home ? map_get(home->passage->overlays, global->name) : NULL;
}

static void need_name(const Surveyor *surveyor, const Module *module, const char *name, bool is_direct)
{
    Home *home = module ? home_of(surveyor->linker, module) : NULL;
    if (!home)
        return;
    /* A separate module procedure is known by its interface. */
    if (name && map_has(home->root->passage->declared, name))
        home = home->root;
    bool is_restricted = is_direct && name && map_has(home->passage->restricted, name);
    list_add(surveyor->survey->needs, NEW(Need, home, NULL, is_restricted, name ? name : module->name));
}

static void need_imports(const Surveyor *surveyor, const List *imports)
{
    FOR_EACH (Import, import, imports)
        need_name(surveyor, import->module, import->name, true);
}

static bool is_in_text(const Linker *linker, const Record *record)
{
    const Home *home = record->module ? home_of(linker, record->module) : NULL;
    if (map_has(linker->additions, record))
        return false;
    return home ? map_has(linker->records, record) && map_has(home->passage->declared, record->name)
                : record->module || record->is_library;
}

static void need_type(const Surveyor *surveyor, const Type *type)
{
    for (; type->element; type = type->element)
        FOR_EACH (Type, parameter, type->parameters)
            need_type(surveyor, parameter);
    need_imports(surveyor, type->imports);
    Record *record = type->record;
    if (!record || !map_add(surveyor->seen, record))
        return;
    if (is_in_text(surveyor->linker, record)) {
        need_name(surveyor, record->module, record->name, true);
        return;
    }
    FOR_EACH (Field, field, record->fields)
        need_type(surveyor, field->type);
    list_add(surveyor->survey->records, record);
}

static void need_field(const Surveyor *surveyor, const Field *field)
{
    const Record *record = field->owner;
    Home *home = record->module ? home_of(surveyor->linker, record->module) : NULL;
    if (home && map_add(surveyor->seen, field) &&
        map_has(home->passage->restricted, arena_format("%s%%%s", record->name, field->name)))
        list_add(surveyor->survey->needs, NEW(Need, home, NULL, true, field->name));
}

static void need_function(const Surveyor *surveyor, const Function *function, bool is_called)
{
    const Interface *interface = function->interface;
    bool has_route = is_called && interface && interface->route != ROUTE_NAME;
    need_name(surveyor, function->module, function->name, !has_route);
    if (has_route)
        need_name(surveyor, interface->route_module, NULL, false);
    if (function->verbatim)
        need_imports(surveyor, function->verbatim->imports);
}

static void note_function(const Surveyor *surveyor, const Expr *mention)
{
    const Function *function = mention->function;
    bool is_printed = is_unnamed(surveyor->linker, function);
    if (!is_printed)
        need_function(surveyor, function, mention == surveyor->callee);
    else if (map_add(surveyor->seen, function))
        list_add(surveyor->survey->functions, function);
    /* For its interface body. */
    if (is_printed || (!function->module && !function->verbatim))
        need_type(surveyor, mention->type);
}

static void note_global(const Surveyor *surveyor, const Expr *mention)
{
    const Var *global = mention->var;
    if (!map_add(surveyor->seen, global))
        return;
    if (global->block) {
        FOR_EACH (Var, member, map_add(surveyor->seen, global->block) ? global->block->members : NULL)
            need_type(surveyor, member->type);
    } else if (global->is_linear || is_local_state(global) || overlay_start(surveyor->linker, global) ||
               (surveyor->linker->pool && !global->is_library) ||
               (type_is_const(global->type) && global->initial)) {
        list_add(surveyor->survey->globals, global);
    } else {
        need_name(surveyor, global->module, global->name, true);
    }
}

static void note_mention(Expr **slot, void *context)
{
    const Surveyor *surveyor = context;
    Expr *expr = *slot;
    if (expr->kind == EXPR_FUNCTION)
        note_function(surveyor, expr);
    if (expr->kind == EXPR_VAR && expr->var->kind == VAR_GLOBAL)
        note_global(surveyor, expr);
    if (expr->kind == EXPR_FIELD)
        need_field(surveyor, expr->field);
    if (expr->kind == EXPR_SIZEOF)
        need_type(surveyor, expr->measured);
    if (expr->kind == EXPR_AGGREGATE || expr_is_op(expr, OP_CONVERT))
        need_type(surveyor, expr->type);
    FOR_EACH (Field, field,
              expr->kind == EXPR_AGGREGATE && expr->type->record ? expr->type->record->fields : NULL)
        need_field(surveyor, field);
}

static Survey survey_new(void)
{
    return (Survey){list_new(), list_new(), list_new(), list_new()};
}

Survey survey_function(const Linker *linker, const Function *function)
{
    Survey survey = survey_new();
    Surveyor surveyor = {linker, &survey, map_new(), NULL};
    need_type(&surveyor, function_type(function));
    FOR_EACH (Var, parameter, function->parameters)
        FOR_EACH (Expr, extent, parameter->shape)
            expr_walk(&extent, note_mention, &surveyor);
    Recent met = {0};
    FOR_EACH_STMT (stmt, function->body) {
        surveyor.callee = stmt->kind == STMT_CALL ? stmt->value : NULL;
        stmt_survey(stmt, &met, note_mention, &surveyor);
        if (stmt->kind == STMT_DECLARE)
            need_type(&surveyor, stmt->var->type);
    }
    return survey;
}

Survey survey_definition(const Linker *linker, const Addition *addition)
{
    Survey survey = survey_new();
    Surveyor surveyor = {linker, &survey, map_new(), NULL};
    if (addition->global) {
        need_type(&surveyor, addition->global->type);
        expr_walk(&addition->global->initial, note_mention, &surveyor);
    }
    FOR_EACH (Field, field, addition->record ? addition->record->fields : NULL)
        need_type(&surveyor, field->type);
    return survey;
}
