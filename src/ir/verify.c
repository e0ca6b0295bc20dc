#include "ir/verify.h"

#include "ir/stmt.h"
#include "ir/verify_expr.h"

/* The maps are released at once, not with the arena, since every pass is followed by a check. */
typedef struct {
    const Function *function;
    const Stmt *stmt; /* being checked */
    const char *fault;
    Span *position; /* of the fault */
    Map *nodes;     /* every expression and statement met */
    Map *declared;  /* every variable declared so far */
    Map *visible;   /* those in scope */
    Map *counters;  /* of the enclosing STMT_FORs */
    Map *breakable; /* the enclosing constructs */
    Map *continuable;
    Recent sound; /* shared expressions that have been checked since a variable last went out of scope */
} Verifier;

G_GNUC_PRINTF(2, 3) static bool fail(Verifier *verifier, const char *format, ...)
{
    if (verifier->fault)
        return false;
    va_list arguments;
    va_start(arguments, format);
    verifier->fault = arena_adopt(g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    if (verifier->stmt && verifier->stmt->span.file)
        *verifier->position = verifier->stmt->span;
    return false;
}

/* Keeps the first fault. Gives whether there is none yet, so that checks can guard those after them. */
#define require(verifier, holds, ...) passes((holds) ? !(verifier)->fault : fail(verifier, __VA_ARGS__))

static inline bool passes(bool verdict)
{
    return verdict;
}

static bool check_visible(Verifier *verifier, const Var *var)
{
    return require(verifier, var->kind == VAR_GLOBAL || map_has(verifier->visible, var),
                   "'%s' is used outside the scope of any declaration", var->name);
}

static bool check_expr(Verifier *verifier, const Expr *expr)
{
    if (!expr)
        return require(verifier, false, "an expression is missing");
    if (expr->is_shared && expr->count && !recent_add(&verifier->sound, expr))
        return !verifier->fault;
    if (!require(verifier, expr->is_shared || map_add(verifier->nodes, expr),
                 "an expression%s has two parents", expr->kind == EXPR_VAR ? " for a variable" : ""))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!check_expr(verifier, expr->operands[i]))
            return false;
    const char *fault = expr_node_fault(expr);
    return require(verifier, !fault, "%s", fault ? fault : "") &&
           (expr->kind != EXPR_VAR || check_visible(verifier, expr->var));
}

static bool check_typed(Verifier *verifier, const Expr *expr, const Type *type, const char *role)
{
    return check_expr(verifier, expr) &&
           require(verifier, type_same(expr->type, type), "%s has the wrong type", role);
}

static void check_condition(Verifier *verifier, const Expr *condition)
{
    if (check_expr(verifier, condition))
        require(verifier, type_is_scalar(condition->type), "a condition is not a scalar");
}

static bool check_target(Verifier *verifier, const Expr *target)
{
    return check_expr(verifier, target) &&
           require(verifier, expr_is_place(target), "a target is not a place") &&
           require(verifier, target->kind != EXPR_VAR || !map_has(verifier->counters, target->var),
                   "a loop's counter is assigned");
}

static bool declare(Verifier *verifier, const Var *var, VarKind kind)
{
    if (!var || !var->type)
        return require(verifier, false, "a declaration lacks its variable or type");
    map_add(verifier->visible, var);
    return require(verifier, map_add(verifier->declared, var), "'%s' is declared twice", var->name) &&
           require(verifier, var->kind == kind, "'%s' is declared as another kind of variable than it is",
                   var->name) &&
           require(verifier, var->type->kind != TYPE_VOID && var->type->kind != TYPE_FUNCTION,
                   "'%s' has a type without values", var->name);
}

static void check_declare(Verifier *verifier, const Stmt *stmt)
{
    if (stmt->value && check_expr(verifier, stmt->value))
        require(verifier, type_is_integral(stmt->value->type), "an array's length is not an integer");
    if (!declare(verifier, stmt->var, VAR_LOCAL))
        return;
    const Type *type = stmt->var->type;
    require(verifier, (type->kind == TYPE_ARRAY && type->length == LENGTH_UNKNOWN) == (stmt->value != NULL),
            "'%s' should be given a length just if it is an array of unknown length", stmt->var->name);
}

/* Whether a place, or what a pointer points to, is reached from a linear variable. */
static bool is_rooted_in_linear(const Expr *expr)
{
    while (expr->count && !expr_is_op(expr, OP_SELECT))
        expr = expr->operands[0];
    if (!expr->count)
        return expr->kind == EXPR_INTEGER || (expr->kind == EXPR_VAR && expr->var->is_linear);
    return is_rooted_in_linear(expr->operands[1]) && is_rooted_in_linear(expr->operands[2]);
}

static bool is_variable(const Expr *node, const void *context)
{
    (void)context;
    return node->kind == EXPR_VAR;
}

static void check_assign(Verifier *verifier, const Stmt *stmt)
{
    const Expr *target = stmt->target, *value = stmt->value;
    if (!check_target(verifier, target) || !check_typed(verifier, value, target->type, "an assigned value"))
        return;
    require(verifier, !type_is_owner(target->type) || expr_is_number(value, 0),
            "an owner is assigned something other than null");
    if (value->kind == EXPR_AGGREGATE)
        require(verifier, !expr_any(value, is_variable, NULL), "an assigned aggregate mentions a variable");
    else
        require(verifier, target->type->kind != TYPE_ARRAY && target->type->kind != TYPE_VOID,
                "only an aggregate can be assigned to an array, and nothing to void");
    require(verifier, !stmt->is_linear || is_rooted_in_linear(target),
            "the target of a linear assignment is not part of a linear variable");
}

static void check_call(Verifier *verifier, const Stmt *stmt)
{
    if (!check_expr(verifier, stmt->value) ||
        !require(verifier, type_is_pointer(stmt->value->type) && !type_is_data_pointer(stmt->value->type),
                 "what is called is not a function"))
        return;
    const Type *type = stmt->value->type->element;
    const char *name = stmt_callee(stmt) ? stmt_callee(stmt)->name : "a pointer";
    int count = list_length(stmt->arguments), expected = list_length(type->parameters);
    require(verifier, type->is_variadic ? count >= expected : count == expected,
            "a call of %s has %d arguments for %d parameters", name, count, expected);
    for (int i = 0; i < count && check_expr(verifier, list_at(stmt->arguments, i)); i++) {
        const Expr *argument = list_at(stmt->arguments, i);
        require(verifier,
                i < expected ? type_same(argument->type, list_at(type->parameters, i))
                             : argument->type->kind != TYPE_ARRAY,
                "argument %d of %s has the wrong type", i + 1, name);
    }
    if (stmt->target && check_target(verifier, stmt->target))
        require(verifier,
                (stmt->target->kind == EXPR_VAR || (stmt_callee(stmt) && stmt_callee(stmt)->origin)) &&
                    type_same(stmt->target->type, type->element),
                "the target of a call of %s is not a variable of its result's type", name);
    if (stmt->shadow && check_target(verifier, stmt->shadow))
        require(verifier, stmt->shadow->type->kind == type->element->kind,
                "the shadow of a call of %s is not of its result's type", name);
}

static void check_return(Verifier *verifier, const Stmt *stmt)
{
    const Function *function = verifier->function;
    if (stmt->value)
        check_typed(verifier, stmt->value, function->result, "a returned value");
    if (stmt->shadow && require(verifier, function->shadow_result != NULL,
                                "a function with no derivative result returns one"))
        check_typed(verifier, stmt->shadow, function->shadow_result, "a returned derivative");
}

static void check_statement(Verifier *verifier, const Stmt *stmt);

static void check_statements(Verifier *verifier, const Block *block)
{
    for (int i = 0; i < list_length(block) && !verifier->fault; i++)
        check_statement(verifier, list_at(block, i));
}

static void leave_scope(Verifier *verifier, const Var *var)
{
    map_remove(verifier->visible, var);
    if (var && var->type && var->type->kind == TYPE_INTEGER)
        verifier->sound = (Recent){0};
}

static void check_block(Verifier *verifier, const Block *block)
{
    check_statements(verifier, block);
    FOR_EACH (const Stmt, stmt, block)
        if (stmt->kind == STMT_DECLARE)
            leave_scope(verifier, stmt->var);
}

static void check_construct(Verifier *verifier, const Stmt *stmt)
{
    map_add(verifier->breakable, stmt);
    if (stmt_is_loop(stmt))
        map_add(verifier->continuable, stmt);
    check_block(verifier, stmt->body);
    map_remove(verifier->continuable, stmt);
    check_block(verifier, stmt->other);
    map_remove(verifier->breakable, stmt);
}

static void check_for(Verifier *verifier, const Stmt *stmt)
{
    const Var *counter = stmt->var;
    if (!counter || counter->type->kind != TYPE_INTEGER) {
        require(verifier, false, "a loop's counter is not an integer");
        return;
    }
    check_typed(verifier, stmt->value, counter->type, "a loop's first value");
    check_typed(verifier, stmt->limit, counter->type, "a loop's limit");
    require(verifier, !stmt->is_simd || !stmt->is_reversed, "a simd loop is reversed");
    FOR_EACH (const Var, sum, stmt->reductions)
        if (check_visible(verifier, sum))
            require(verifier, type_is_scalar(sum->type), "the reduction '%s' is not a scalar", sum->name);
    declare(verifier, counter, VAR_LOCAL);
    map_add(verifier->counters, counter);
    check_construct(verifier, stmt);
    map_remove(verifier->counters, counter);
    leave_scope(verifier, counter);
}

static bool has_stray_parts(const Stmt *stmt)
{
    bool may_have_other = stmt->kind == STMT_IF || stmt->kind == STMT_LOOP;
    bool may_have_body = may_have_other || stmt->kind == STMT_FOR || stmt->kind == STMT_BLOCK;
    return (list_length(stmt->body) && !may_have_body) || (list_length(stmt->other) && !may_have_other) ||
           (stmt->target && stmt->kind != STMT_ASSIGN && stmt->kind != STMT_CALL) ||
           (stmt->shadow && stmt->kind != STMT_CALL && stmt->kind != STMT_RETURN) ||
           (stmt->value && stmt->kind == STMT_BLOCK);
}

static void check_statement(Verifier *verifier, const Stmt *stmt)
{
    if (!stmt) {
        require(verifier, false, "a statement is missing");
        return;
    }
    verifier->stmt = stmt;
    if (!require(verifier, map_add(verifier->nodes, stmt), "a statement has two parents") ||
        !require(verifier, !has_stray_parts(stmt), "a statement has a part that its kind does not"))
        return;
    switch (stmt->kind) {
    case STMT_DECLARE:
        check_declare(verifier, stmt);
        break;
    case STMT_ASSIGN:
        check_assign(verifier, stmt);
        break;
    case STMT_CALL:
        check_call(verifier, stmt);
        break;
    case STMT_IF:
        check_condition(verifier, stmt->value);
        check_block(verifier, stmt->body);
        check_block(verifier, stmt->other);
        break;
    case STMT_LOOP:
    case STMT_BLOCK:
        if (stmt->value)
            check_condition(verifier, stmt->value);
        check_construct(verifier, stmt);
        break;
    case STMT_FOR:
        check_for(verifier, stmt);
        break;
    case STMT_BREAK:
        require(verifier, map_has(verifier->breakable, stmt->construct),
                "a break is not inside what it leaves");
        break;
    case STMT_CONTINUE:
        require(verifier, map_has(verifier->continuable, stmt->construct),
                "a continue is not in the body of its loop");
        break;
    case STMT_RETURN:
        check_return(verifier, stmt);
        break;
    default:
        require(verifier, false, "a label or goto is left");
    }
}

static void check_function(Verifier *verifier, const Function *function)
{
    FOR_EACH (const Var, parameter, function->parameters)
        if (declare(verifier, parameter, VAR_PARAMETER))
            require(verifier, parameter->type->kind != TYPE_ARRAY, "the parameter '%s' is an array",
                    parameter->name);
    check_statements(verifier, function->body);
    verifier->stmt = NULL;
}

/* Checks whichever of the two is not NULL. */
static const char *verify(const Function *function, const Var *global, Span *position)
{
    Verifier verifier = {.function = function, .position = position};
    Map **maps[] = {&verifier.nodes,    &verifier.declared,  &verifier.visible,
                    &verifier.counters, &verifier.breakable, &verifier.continuable};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        *maps[i] = map_on_heap();
    if (function)
        check_function(&verifier, function);
    else if (global->initial)
        check_typed(&verifier, global->initial, global->type, "an initial value");
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        map_free(*maps[i]);
    return verifier.fault;
}

const char *ir_find_fault(const Function *function, Span *position)
{
    *position = function->span;
    return verify(function, NULL, position);
}

const char *ir_verify(const Function *function)
{
    Span at;
    const char *fault = ir_find_fault(function, &at);
    if (!fault)
        return NULL;
    const char *position = at.file ? arena_format("%s:%d:%d: ", at.file, at.line, at.column) : "";
    return arena_format("%sin '%s': %s", position, function->name, fault);
}

const char *ir_verify_global(const Var *global)
{
    return verify(NULL, global, &(Span){0});
}
